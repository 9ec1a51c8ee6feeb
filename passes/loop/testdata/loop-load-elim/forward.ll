; RUN: optplay -passes=loop-load-elim

define void @chain(ptr %a) {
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
  %done = icmp eq i64 %i.next, 6
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; %b may be %a, so a test picks between two loops.
define void @tested(ptr %a, ptr %b) {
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
  store i16 7, ptr %out
  %done = icmp eq i64 %i.next, 6
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Half of what was stored is overwritten.
define void @spoilt(ptr %a) {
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
  store i8 0, ptr %ahead
  %done = icmp eq i64 %i.next, 6
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
