; RUN: optplay -passes=instcombine

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@table = private constant [4 x i32] [i32 1, i32 2, i32 3, i32 5], align 4

declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"
declare void @use(ptr)

define i32 @forwarded(ptr %p, i32 %x) {
  store i32 0, ptr %p
  store i32 %x, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @volatile_stays(ptr %p, i32 %x) {
  store volatile i32 0, ptr %p
  store i32 %x, ptr %p
  %r = load volatile i32, ptr %p
  ret i32 %r
}

define i32 @copy_of_constant(i64 %i) {
  %copy = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr @table, i64 16, i1 false)
  %at = getelementptr inbounds i32, ptr %copy, i64 %i
  %r = load i32, ptr %at
  ret i32 %r
}

define void @copy_escapes() {
  %copy = alloca [4 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr @table, i64 16, i1 false)
  call void @use(ptr %copy)
  ret void
}

define i1 @never_read() {
  %p = call ptr @malloc(i64 8)
  %failed = icmp eq ptr %p, null
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret i1 %failed
}

define void @small_blocks(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  call void @llvm.memset.p0.i64(ptr %q, i8 1, i64 2, i1 false)
  ret void
}

define void @stores_merge(i1 %c, ptr %p) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %then, label %join
then:
  store i32 2, ptr %p
  br label %join
join:
  ret void
}

define void @first_store_is_seen(i1 %c, ptr %p) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %then, label %join
then:
  call void @use(ptr %p)
  store i32 2, ptr %p
  br label %join
join:
  ret void
}
