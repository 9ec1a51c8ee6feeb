; RUN: optplay -passes=dse

declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) nofree nounwind willreturn "alloc-family"="malloc"
declare noalias noundef ptr @calloc(i64 noundef, i64 noundef) allockind("alloc,zeroed") allocsize(0, 1) memory(inaccessiblemem: readwrite) nofree nounwind willreturn "alloc-family"="malloc"

define void @put_back(ptr %p, ptr %q) {
  %same = load i32, ptr %p
  store i32 %same, ptr %p
  %old = load i32, ptr %q
  store i32 0, ptr %p
  store i32 %old, ptr %q
  ret void
}

define void @just_compared(ptr %p, i32 %x) {
entry:
  %old = load i32, ptr %p
  %equal = icmp eq i32 %old, %x
  br i1 %equal, label %same, label %different
same:
  store i32 %x, ptr %p
  ret void
different:
  store i32 %x, ptr %p
  ret void
}

define void @within_a_memset(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 32, i1 false)
  %same = getelementptr i8, ptr %p, i64 8
  store i16 257, ptr %same
  %different = getelementptr i8, ptr %p, i64 16
  store i16 1, ptr %different
  ret void
}

define ptr @cleared(i64 %size) {
  %p = call ptr @malloc(i64 %size)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %size, i1 false)
  store i8 0, ptr %p
  ret ptr %p
}
