; RUN: optplay -passes=loop-idiom
; A GPU has no strlen and no memset.
target triple = "nvptx64-nvidia-cuda"

define i64 @length(ptr %s) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %s, i64 %i
  %byte = load i8, ptr %at
  %next = add nuw nsw i64 %i, 1
  %ended = icmp eq i8 %byte, 0
  br i1 %ended, label %exit, label %loop
exit:
  ret i64 %i
}

define void @clear(ptr %s) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %s, i64 %i
  store i8 0, ptr %at
  %next = add nuw nsw i64 %i, 1
  %ended = icmp eq i64 %next, 100
  br i1 %ended, label %exit, label %loop
exit:
  ret void
}
