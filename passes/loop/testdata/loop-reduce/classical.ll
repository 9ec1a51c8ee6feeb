; RUN: optplay -passes=loop-reduce

; DIFFERS: LLVM searches among formulas.
define void @neighbours(ptr noundef %a, i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = sext i32 %i to i64
  %this = getelementptr inbounds i32, ptr %a, i64 %wide
  %after = add nsw i64 %wide, 1
  %following = getelementptr inbounds i32, ptr %a, i64 %after
  %x = load i32, ptr %following
  store i32 %x, ptr %this
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; DIFFERS: LLVM searches among formulas.
define i8 @unknown_step(i8 %step) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %more, %loop ]
  %product = mul i8 %i, %step
  %more = xor i8 %sum, %product
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, 10
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %more
}

; The product has its last value in the 36th iteration too, so the counter must stay.
; DIFFERS: LLVM searches among formulas.
define i8 @product_wraps() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %more, %loop ]
  %product = shl i8 %i, 2
  %more = add i8 %sum, %product
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %more
}

; DIFFERS: LLVM searches among formulas.
define void @rows(ptr noundef %a) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %cell = getelementptr inbounds [4 x i32], ptr %a, i64 %i, i64 %j
  store i32 0, ptr %cell
  %j.next = add i64 %j, 1
  %more = icmp ult i64 %j.next, 3
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add i64 %i, 1
  %again = icmp ult i64 %i.next, 2
  br i1 %again, label %outer, label %exit
exit:
  ret void
}

define void @not_linear(ptr %a, i8 %end) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 5, %entry ], [ %next, %loop ]
  %square = mul i8 %i, %i
  %wide = sext i8 %i to i64
  %cell = getelementptr i32, ptr %a, i64 %wide
  store i8 %square, ptr %cell
  %next = add i8 %i, 1
  %again = icmp ne i8 %end, %next
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
