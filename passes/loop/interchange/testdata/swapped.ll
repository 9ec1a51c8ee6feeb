; RUN: optplay -passes=loop-interchange

; DIFFERS: opt moves the blocks, and we the counters.
define void @columns(ptr noalias %a, ptr noalias %b) {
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

; a[i+1][j+1] = a[i][j] has the directions (<, <).
; DIFFERS: opt moves the blocks, and we the counters.
define void @diagonal(ptr noalias %a, ptr noalias %b) {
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

; A partial sum may overflow in the new order, so nsw goes.
; DIFFERS: opt moves the blocks, and we the counters.
define i32 @sum(ptr noalias %a, ptr noalias %b) {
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
  %new = add nsw i32 %sum, %x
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

; DIFFERS: opt moves the blocks, and we the counters.
define float @loose_sum(ptr noalias %a, ptr noalias %b) {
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
  %new = fadd reassoc float %sum, %x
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

; DIFFERS: opt moves the blocks, and we the counters.
define i32 @last_value(ptr noalias %a, ptr noalias %b) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  %column = add nuw nsw i64 %j, 2
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %at = getelementptr inbounds [16 x i32], ptr %a, i64 %i, i64 %column
  %x = load i32, ptr %at
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 8
  br i1 %i.more, label %inner, label %latch
latch:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 6
  br i1 %j.more, label %outer, label %exit
exit:
  ret i32 %x
}

; DIFFERS: opt does not take the guard out of the nest.
define i32 @guarded(ptr %a, i64 %n) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  %total = phi i32 [ 7, %entry ], [ %merged, %latch ]
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %inner, label %latch
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %new, %inner ]
  %at = getelementptr inbounds [16 x i32], ptr %a, i64 %i, i64 %j
  %x = load i32, ptr %at
  %new = xor i32 %sum, %x
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %inner, label %latch
latch:
  %merged = phi i32 [ %total, %outer ], [ %new, %inner ]
  %j.next = add nuw nsw i64 %j, 1
  %j.done = icmp eq i64 %j.next, 6
  br i1 %j.done, label %exit, label %outer
exit:
  ret i32 %merged
}

; DIFFERS: opt does not find rows whose length is given at run time.
define void @rows_of_n(ptr %a, i32 %n) {
entry:
  %length = zext i32 %n to i64
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %outer, label %exit
outer:
  %j = phi i32 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %i.next, %inner ]
  %row = zext nneg i32 %i to i64
  %start = mul nuw nsw i64 %row, %length
  %line = getelementptr inbounds i32, ptr %a, i64 %start
  %column = zext nneg i32 %j to i64
  %at = getelementptr inbounds i32, ptr %line, i64 %column
  store i32 %i, ptr %at
  %i.next = add nuw nsw i32 %i, 1
  %i.more = icmp slt i32 %i.next, %n
  br i1 %i.more, label %inner, label %latch
latch:
  %j.next = add nuw nsw i32 %j, 1
  %j.more = icmp slt i32 %j.next, %n
  br i1 %j.more, label %outer, label %exit
exit:
  ret void
}
