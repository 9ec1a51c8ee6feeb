; RUN: optplay -passes='print<access-info>'

define void @backward(ptr noalias %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %a.i
  %to = getelementptr inbounds i32, ptr %a.i, i64 1
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @far_backward(ptr noalias %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %a.i
  %to = getelementptr inbounds i32, ptr %a.i, i64 8
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @stalls(ptr noalias %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %a.i
  %to = getelementptr inbounds i32, ptr %a.i, i64 3
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @forward(ptr noalias %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %a.i
  %to = getelementptr inbounds i32, ptr %a.i, i64 -1
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tested(ptr %a, ptr %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %a.i
  %to = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @indirect(ptr %a, ptr %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %k = load i32, ptr %a.i
  %to = getelementptr inbounds i32, ptr %b, i32 %k
  store i32 0, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 10
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @nest(ptr noalias %a, ptr noalias %b) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %at = getelementptr inbounds [16 x i32], ptr %a, i64 %i, i64 %j
  store i32 1, ptr %at
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 8
  br i1 %i.more, label %inner, label %latch
latch:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 6
  br i1 %j.more, label %outer, label %exit
exit:
  ret void
}
