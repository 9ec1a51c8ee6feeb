; RUN: optplay -passes=transform-warning

define void @loops(i1 %c) {
entry:
  br label %asks
asks:
  br i1 %c, label %asks, label %served, !llvm.loop !0
served:
  br i1 %c, label %served, label %exit, !llvm.loop !1
exit:
  ret void
}

!0 = distinct !{!0, !2, !3}
!1 = distinct !{!1, !3, !4}
!2 = !{!"llvm.loop.unroll.count", i32 4}
!3 = !{!"llvm.loop.vectorize.enable", i1 true}
!4 = !{!"llvm.loop.isvectorized", i32 1}
