; RUN: optplay -passes=gvn

define ptr @smallest(ptr %first, ptr %end) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  %best = phi ptr [ %first, %entry ], [ %better, %loop ]
  %x = load i32, ptr %p, !tbaa !0
  %least = load i32, ptr %best, !tbaa !0
  %less = icmp slt i32 %x, %least
  %better = select i1 %less, ptr %p, ptr %best
  %next = getelementptr i32, ptr %p, i64 1
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret ptr %better
}

define i32 @part_of_an_atomic(ptr %counts) {
  %both = load atomic i64, ptr %counts acquire, align 8
  %one = load i32, ptr %counts
  ret i32 %one
}

define i32 @ordered_part_stays(ptr %counts) {
  %both = load atomic i64, ptr %counts acquire, align 8
  %one = load atomic i32, ptr %counts monotonic, align 4
  ret i32 %one
}

define i32 @first_load_keeps_its_tag(ptr %p) {
  %a = load i32, ptr %p, !tbaa !0
  %b = load i32, ptr %p
  %sum = add i32 %a, %b
  ret i32 %sum
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
