; RUN: optplay -passes=loop-sink

define void @rarelyUsed(i32 %x, ptr %p, ptr %q) !prof !0 {
entry:
  %rare = mul i32 %x, 3
  %often = add i32 %x, 7
  %overwritten = load i32, ptr %q
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %hit = icmp eq i32 %i, %often
  br i1 %hit, label %cold, label %latch, !prof !1
cold:
  %sum = add i32 %rare, %overwritten
  store i32 %sum, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 10
  br i1 %done, label %exit, label %loop, !prof !2
exit:
  ret void
}

!0 = !{!"function_entry_count", i64 1000}
!1 = !{!"branch_weights", i32 1, i32 2000}
!2 = !{!"branch_weights", i32 1, i32 9}
