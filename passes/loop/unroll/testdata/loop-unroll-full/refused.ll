; RUN: optplay -passes=loop-unroll-full
declare void @use(i32)

; The call may not be copied.
define void @no_duplicate(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i) noduplicate
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Copies would keep the callee from being inlined.
define void @inline_first(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @helper()
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}

; As after "#pragma nounroll".
define void @disabled(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 2
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; This pass leaves a partial count for later.
define void @partial_hint(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 8
  br i1 %more, label %loop, label %done, !llvm.loop !2
done:
  ret void
}

define internal void @helper() {
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.count", i32 2}
