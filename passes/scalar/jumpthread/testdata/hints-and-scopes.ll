; RUN: optplay -passes=jump-threading

declare void @work()
declare void @fail()

define void @unlikely_error(i1 %bad, ptr %p) {
entry:
  br i1 %bad, label %error, label %fine
error:
  call void @work()
  br label %join
fine:
  call void @work()
  br label %join
join:
  %failed = phi i1 [ true, %error ], [ false, %fine ]
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  store i8 0, ptr %p, !alias.scope !1
  br i1 %failed, label %report, label %exit, !prof !0
report:
  call void @fail()
  ret void
exit:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 2000}
!1 = !{!2}
!2 = distinct !{!2, !3, !"p"}
!3 = distinct !{!3}
