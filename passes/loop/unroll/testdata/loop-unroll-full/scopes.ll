; RUN: optplay -passes=loop-unroll-full

; What a noalias scope promises holds within one iteration, so each copy gets its own.
; DIFFERS: only in the name of the new scope.
define void @own_scopes(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  store i32 %i, ptr %p, !alias.scope !0
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"scope"}
!2 = distinct !{!2}
