; RUN: optplay -passes=loop-interchange

declare void @see(i32)

define void @rows(ptr noalias %a, ptr noalias %b) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %at = getelementptr inbounds [16 x i32], ptr %a, i64 %j, i64 %i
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

; a[i+1][j-1] = a[i][j] has the directions (>, <).
define void @skewed(ptr noalias %a, ptr noalias %b) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %at = getelementptr inbounds [16 x i32], ptr %a, i64 %i, i64 %j
  %x = load i32, ptr %at
  %to = getelementptr inbounds i32, ptr %at, i64 15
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

define void @may_alias(ptr %a, ptr %b) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %at = getelementptr inbounds [16 x i32], ptr %a, i64 %i, i64 %j
  %x = load i32, ptr %at
  %to = getelementptr inbounds [16 x i32], ptr %b, i64 %i, i64 %j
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

define void @triangle(ptr noalias %a, ptr noalias %b) {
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
  %i.more = icmp ult i64 %i.next, %j
  br i1 %i.more, label %inner, label %latch
latch:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 6
  br i1 %j.more, label %outer, label %exit
exit:
  ret void
}

define void @imperfect(ptr noalias %a, ptr noalias %b) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  store i64 %j, ptr %b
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

define float @strict_sum(ptr noalias %a, ptr noalias %b) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  %total = phi float [ 0.0, %entry ], [ %new, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %sum = phi float [ %total, %outer ], [ %new, %inner ]
  %at = getelementptr inbounds [16 x i32], ptr %a, i64 %i, i64 %j
  %x = load float, ptr %at
  %new = fadd float %sum, %x
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 8
  br i1 %i.more, label %inner, label %latch
latch:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 6
  br i1 %j.more, label %outer, label %exit
exit:
  ret float %new
}

define i32 @hash(ptr noalias %a, ptr noalias %b) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  %total = phi i32 [ 0, %entry ], [ %new, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %new, %inner ]
  %at = getelementptr inbounds [16 x i32], ptr %a, i64 %i, i64 %j
  %x = load i32, ptr %at
  %new = sub i32 %x, %sum
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 8
  br i1 %i.more, label %inner, label %latch
latch:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 6
  br i1 %j.more, label %outer, label %exit
exit:
  ret i32 %new
}

define void @calls(ptr noalias %a, ptr noalias %b) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %at = getelementptr inbounds [16 x i32], ptr %a, i64 %i, i64 %j
  %x = load i32, ptr %at
  call void @see(i32 %x)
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

define void @volatile(ptr noalias %a, ptr noalias %b) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %at = getelementptr inbounds [16 x i32], ptr %a, i64 %i, i64 %j
  store volatile i32 1, ptr %at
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
