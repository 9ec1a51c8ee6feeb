; RUN: optplay -passes=memcpyopt

@zeros = constant [16 x i8] zeroinitializer

declare void @by_value(ptr byval([16 x i8]) align 1)
declare void @look(ptr noalias readonly captures(none)) memory(argmem: read)

define void @chain(ptr %a, ptr noalias %b, ptr noalias %c, ptr %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 16, i1 false)
  %half = getelementptr i8, ptr %b, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %half, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %b, i64 16, i1 false)
  ret void
}

define void @origin_changes(ptr %a, ptr noalias %b, ptr noalias %c) {
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 16, i1 false)
  store i8 1, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %b, i64 16, i1 false)
  ret void
}

define void @known_sources(ptr noalias %a, ptr noalias %b, ptr noalias %c, ptr noalias %d, i8 %byte) {
  %fresh = alloca [16 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %fresh, i64 16, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %a, ptr @zeros, i64 16, i1 false)
  call void @llvm.memset.p0.i64(ptr %b, i8 %byte, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %b, i64 12, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %b, i64 20, i1 false)
  ret void
}

define void @fill_then_copy(ptr %a, ptr noalias %b) {
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 8, i1 false)
  ret void
}

define void @arguments(ptr %a) {
  %copy = alloca [16 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %copy, ptr align 1 %a, i64 16, i1 false)
  call void @look(ptr %copy)
  call void @by_value(ptr byval([16 x i8]) align 1 %copy)
  call void @look(ptr %copy)
  ret void
}
