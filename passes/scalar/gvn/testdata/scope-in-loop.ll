; RUN: optplay -passes=gvn
; The scope holds within one iteration. The store may overwrite %ahead, which is the next iteration's %here.
define i32 @carry(ptr %a, ptr %targets, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %ahead = getelementptr i32, ptr %a, i64 %next
  %early = load i32, ptr %ahead
  %slot = getelementptr ptr, ptr %targets, i64 %i
  %target = load ptr, ptr %slot
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %here = getelementptr i32, ptr %a, i64 %i
  %value = load i32, ptr %here, !alias.scope !0
  %sum = add i32 %value, %early
  store i32 %sum, ptr %target, !noalias !0
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
