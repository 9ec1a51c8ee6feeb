; RUN: optplay -passes=loop-vectorize -force-vector-width=4

; Each iteration has a new %buffer.
; DIFFERS: opt lets the lanes share a variable that lives for one iteration.
define void @scratch(i64 %n) {
entry:
  %buffer = alloca [64 x i64]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.lifetime.start.p0(ptr %buffer)
  %to = getelementptr inbounds i64, ptr %buffer, i64 %i
  store i64 %i, ptr %to
  call void @llvm.lifetime.end.p0(ptr %buffer)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The scope keeps the load and the store of one iteration apart, but not those of two.
define void @scoped(ptr %a, ptr %indices, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %from = getelementptr inbounds i64, ptr %indices, i64 %i
  %x = load i64, ptr %from, !alias.scope !0
  %to = getelementptr inbounds i64, ptr %a, i64 %x
  store i64 %i, ptr %to, !noalias !0
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
