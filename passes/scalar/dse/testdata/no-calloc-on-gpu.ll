; RUN: optplay -passes=dse
; This target has malloc, but no calloc.
target triple = "nvptx64-nvidia-cuda"

declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"

define ptr @cleared(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret ptr %p
}
