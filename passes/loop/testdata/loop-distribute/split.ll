; RUN: optplay -passes=loop-distribute

; DIFFERS: opt leaves the request on the loops that have met it.
define void @apart(ptr noalias %a, ptr noalias %b, ptr noalias %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add nuw nsw i64 %i, 1
  %here = getelementptr inbounds i16, ptr %a, i64 %i
  %ahead = getelementptr inbounds i16, ptr %a, i64 %i.next
  %old = load i16, ptr %here
  %new = mul i16 %old, 3
  store i16 %new, ptr %ahead
  %in = getelementptr inbounds i16, ptr %c, i64 %i
  %v = load i16, ptr %in
  %out = getelementptr inbounds i16, ptr %b, i64 %i
  store i16 %v, ptr %out
  %done = icmp eq i64 %i.next, 6
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  ret void
}

; DIFFERS: opt gives the accesses alias scopes, and orders its tests otherwise.
define void @tested(ptr %a, ptr %b, ptr noalias %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add nuw nsw i64 %i, 1
  %here = getelementptr inbounds i16, ptr %a, i64 %i
  %ahead = getelementptr inbounds i16, ptr %a, i64 %i.next
  %old = load i16, ptr %here
  %new = mul i16 %old, 3
  store i16 %new, ptr %ahead
  %in = getelementptr inbounds i16, ptr %c, i64 %i
  %v = load i16, ptr %in
  %out = getelementptr inbounds i16, ptr %b, i64 %i
  store i16 %v, ptr %out
  %done = icmp eq i64 %i.next, 6
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  ret void
}

; The second store needs what the first part loads.
define void @tied(ptr noalias %a, ptr noalias %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add nuw nsw i64 %i, 1
  %here = getelementptr inbounds i16, ptr %a, i64 %i
  %ahead = getelementptr inbounds i16, ptr %a, i64 %i.next
  %old = load i16, ptr %here
  %new = mul i16 %old, 3
  store i16 %new, ptr %ahead
  %out = getelementptr inbounds i16, ptr %b, i64 %i
  store i16 %old, ptr %out
  %done = icmp eq i64 %i.next, 6
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  ret void
}

define void @unasked(ptr noalias %a, ptr noalias %b, ptr noalias %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add nuw nsw i64 %i, 1
  %here = getelementptr inbounds i16, ptr %a, i64 %i
  %ahead = getelementptr inbounds i16, ptr %a, i64 %i.next
  %old = load i16, ptr %here
  %new = mul i16 %old, 3
  store i16 %new, ptr %ahead
  %in = getelementptr inbounds i16, ptr %c, i64 %i
  %v = load i16, ptr %in
  %out = getelementptr inbounds i16, ptr %b, i64 %i
  store i16 %v, ptr %out
  %done = icmp eq i64 %i.next, 6
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.distribute.enable", i1 true}
