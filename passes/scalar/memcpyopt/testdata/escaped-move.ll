; RUN: optplay -passes=memcpyopt

declare noalias ptr @malloc(i64)

define void @grow(ptr %vector, i64 %size) {
  %old = load ptr, ptr %vector
  %new = call ptr @malloc(i64 %size)
  call void @llvm.memmove.p0.p0.i64(ptr %new, ptr %old, i64 %size, i1 false)
  store ptr %new, ptr %vector
  ret void
}
