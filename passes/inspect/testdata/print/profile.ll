; RUN: optplay -passes='print<branch-prob>,print<block-freq>'

declare void @abort() noreturn

define void @guessed(ptr %p, i32 %n, i1 %again) {
entry:
  %null = icmp eq ptr %p, null
  br i1 %null, label %exit, label %loop
loop:
  %negative = icmp slt i32 %n, 0
  br i1 %negative, label %fail, label %latch
fail:
  call void @abort()
  unreachable
latch:
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Each of %a and %b goes on to the other half of the time, so each runs once in all.
define void @irreducible(i1 %c) !prof !0 {
entry:
  br i1 %c, label %a, label %b
a:
  br i1 %c, label %b, label %exit, !prof !1
b:
  br i1 %c, label %a, label %exit, !prof !1
exit:
  ret void
}

!0 = !{!"function_entry_count", i64 100}
!1 = !{!"branch_weights", i32 5, i32 5}
