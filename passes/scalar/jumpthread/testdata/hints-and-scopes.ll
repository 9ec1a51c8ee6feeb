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

define void @settled_latch(i32 %way) {
entry:
  br label %loop
loop:
  call void @work()
  switch i32 %way, label %latch [ i32 0, label %leave
                                  i32 1, label %more ]
more:
  call void @work()
  br label %latch
leave:
  call void @fail()
  br label %latch
latch:
  %code = phi i32 [ 0, %leave ], [ 1, %loop ], [ 3, %more ]
  %again = trunc i32 %code to i1
  call void @work()
  br i1 %again, label %loop, label %exit, !llvm.loop !4
exit:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 2000}
!1 = !{!2}
!2 = distinct !{!2, !3, !"p"}
!3 = distinct !{!3}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.mustprogress"}
