; RUN: optplay -passes=loop-rotate

declare void @work(i32)
declare i1 @test() noduplicate

define i32 @guarded(i32 %n) {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %limit = mul i32 %n, 2
  %more = icmp slt i32 %i, %limit
  br i1 %more, label %body, label %exit, !prof !0
body:
  call void @work(i32 %i)
  %next = add i32 %i, 1
  br label %header
exit:
  ret i32 %i
}

define void @always_entered() {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, 10
  br i1 %more, label %body, label %exit
body:
  call void @work(i32 %i)
  %next = add i32 %i, 1
  br label %header, !llvm.loop !1
exit:
  ret void
}

define void @cannot_copy() {
entry:
  br label %header
header:
  %more = call i1 @test()
  br i1 %more, label %body, label %exit
body:
  call void @work(i32 0)
  br label %header
exit:
  ret void
}

!0 = !{!"branch_weights", i32 1000, i32 200}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.mustprogress"}
