; %x is 1 unless %change runs, and %change runs
; only if %x is not 1. sccp assumes the best and
; finds no contradiction. Try instcombine in its
; place: it cannot break the circle.

define i32 @always_one(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %step ]
  %x = phi i32 [ 1, %entry ], [ %y, %step ]
  %differs = icmp ne i32 %x, 1
  br i1 %differs, label %change, label %step

change:
  %other = add i32 %x, %i
  br label %step

step:
  %y = phi i32 [ %x, %loop ], [ %other, %change ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %y
}
