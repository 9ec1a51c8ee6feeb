; RUN: optplay -passes='print<da>,print<da><normalized-results>'

define void @strong(ptr noalias %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %k = add nsw i64 %i, -2
  %from = getelementptr inbounds i32, ptr %a, i64 %k
  %x = load i32, ptr %from
  store i32 %x, ptr %a.i
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 10
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @too_far(ptr noalias %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %k = add nsw i64 %i, 10
  %from = getelementptr inbounds i32, ptr %a, i64 %k
  %x = load i32, ptr %from
  store i32 %x, ptr %a.i
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 10
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @weak_zero_first(ptr noalias %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %from = getelementptr inbounds i32, ptr %a, i64 0
  %x = load i32, ptr %from
  store i32 %x, ptr %a.i
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 10
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @weak_zero_last(ptr noalias %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %from = getelementptr inbounds i32, ptr %a, i64 9
  %x = load i32, ptr %from
  store i32 %x, ptr %a.i
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 10
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @crossing(ptr noalias %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %k = sub nsw i64 9, %i
  %from = getelementptr inbounds i32, ptr %a, i64 %k
  %x = load i32, ptr %from
  store i32 %x, ptr %a.i
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 10
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @exact(ptr noalias %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %k = shl nsw i64 %i, 1
  %from = getelementptr inbounds i32, ptr %a, i64 %k
  %x = load i32, ptr %from
  store i32 %x, ptr %a.i
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 10
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @stride(ptr %a, i64 %s) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %k = mul nsw i64 %i, %s
  %to = getelementptr inbounds i32, ptr %a, i64 %k
  store i32 0, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 10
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

define void @two_dimensions(ptr noalias %a, ptr noalias %b) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %at = getelementptr inbounds [16 x i32], ptr %a, i64 %i, i64 %j
  %x = load i32, ptr %at
  %to = getelementptr inbounds i32, ptr %at, i64 17
  store i32 %x, ptr %to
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

define void @mixed(ptr noalias %a, ptr noalias %b) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %k = add nsw i64 %i, %j
  %at = getelementptr inbounds i32, ptr %a, i64 %k
  store i32 0, ptr %at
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

define void @neighbours(ptr noalias %a, ptr noalias %b) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %a.i
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 8
  br i1 %i.more, label %first, label %between
between:
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %j.next = add nuw nsw i64 %j, 1
  %from = getelementptr inbounds i32, ptr %a, i64 %j.next
  %x = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 %x, ptr %to
  %j.more = icmp ult i64 %j.next, 8
  br i1 %j.more, label %second, label %exit
exit:
  ret void
}
