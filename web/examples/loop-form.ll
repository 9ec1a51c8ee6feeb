; This loop has no preheader, two backedges and
; a shared exit. The loop pass here does nothing,
; but its manager first runs loop-simplify and
; lcssa. Look at the diff of each.

define i32 @collatz(i32 %n) {
entry:
  %small = icmp ult i32 %n, 2
  br i1 %small, label %exit, label %loop

loop:
  %x = phi i32 [ %n, %entry ], [ %half, %even ], [ %up, %odd ]
  %steps = phi i32 [ 0, %entry ], [ %count, %even ], [ %count, %odd ]
  %count = add i32 %steps, 1
  %low = trunc i32 %x to i1
  br i1 %low, label %odd, label %even

odd:
  %triple = mul i32 %x, 3
  %up = add i32 %triple, 1
  br label %loop

even:
  %half = lshr i32 %x, 1
  %one = icmp eq i32 %half, 1
  br i1 %one, label %exit, label %loop

exit:
  %result = phi i32 [ 0, %entry ], [ %count, %even ]
  ret i32 %result
}
