; RUN: optplay -passes='loop(indvars,extra-simple-loop-unswitch-passes)'

; DIFFERS: LLVM fills its list of extra passes only in a preset
define i32 @boundsCheck(i32 %length, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inBounds = icmp ult i32 %i, %length
  br i1 %inBounds, label %latch, label %fail
latch:
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
fail:
  ret i32 -1
exit:
  ret i32 0
}
