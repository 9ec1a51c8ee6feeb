; RUN: optplay -passes=dse

declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) nounwind
declare void @free(ptr allocptr captures(none)) allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) nounwind
declare void @keep(ptr)
declare void @other()

define void @locals(ptr byval(i32) %copy) {
  %source = alloca i64
  %target = alloca i64
  %shared = alloca i32
  store i64 1, ptr %source
  call void @llvm.memcpy.p0.p0.i64(ptr %target, ptr %source, i64 8, i1 false)
  store i32 1, ptr %shared
  call void @other()
  store i32 2, ptr %shared
  call void @keep(ptr %shared)
  store i32 3, ptr %shared
  call void @other()
  store i32 4, ptr %shared
  store i32 5, ptr %copy
  ret void
}

define ptr @heap(ptr %p) {
  %lost = call ptr @malloc(i64 4)
  %returned = call ptr @malloc(i64 4)
  %field = getelementptr i8, ptr %p, i64 8
  store i32 1, ptr %field
  call void @free(ptr %p)
  store i32 2, ptr %lost
  store i32 3, ptr %returned
  ret ptr %returned
}
