; RUN: optplay -passes='loop-mssa(licm)'

; The slot holds an int only if %counts. Otherwise it holds a float, which a store in the exit would undo.
; DIFFERS: opt trusts the tag of a store that may never run
define float @either(i1 %counts, i64 %zero) {
entry:
  %slot = alloca [2 x i32]
  store i32 0, ptr %slot
  %real = getelementptr float, ptr %slot, i64 %zero
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %next = add i32 %i, 1
  br i1 %counts, label %count, label %measure
count:
  store i32 %i, ptr %slot, !tbaa !1
  br label %latch
measure:
  %x = uitofp i32 %next to float
  store float %x, ptr %real, !tbaa !3
  br label %latch
latch:
  %again = icmp ult i32 %next, 4
  br i1 %again, label %loop, label %exit
exit:
  %r = load float, ptr %slot
  ret float %r
}

!0 = !{!"types"}
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !0, i64 0}
!3 = !{!4, !4, i64 0}
!4 = !{!"float", !0, i64 0}
