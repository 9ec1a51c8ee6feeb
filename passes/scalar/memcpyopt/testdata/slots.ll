; RUN: optplay -passes=memcpyopt

declare void @make(ptr captures(none)) nounwind
declare void @make_or_throw(ptr captures(none))
declare void @make_from(ptr captures(none), ptr captures(none)) nounwind
declare void @keep(ptr)

define void @in_place(ptr noalias writable dereferenceable(16) %result) {
  %temp = alloca [16 x i8]
  call void @make(ptr %temp)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temp, i64 16, i1 false)
  ret void
}

define void @may_throw(ptr noalias writable dereferenceable(16) %result) {
  %temp = alloca [16 x i8]
  call void @make_or_throw(ptr %temp)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temp, i64 16, i1 false)
  ret void
}

define void @reads_the_destination(ptr noalias writable dereferenceable(16) %result) {
  %temp = alloca [16 x i8]
  call void @make_from(ptr %temp, ptr %result)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temp, i64 16, i1 false)
  ret void
}

define void @moved() {
  %old = alloca [16 x i8]
  %new = alloca [16 x i8]
  store i32 1, ptr %old
  call void @make(ptr %old)
  call void @llvm.memcpy.p0.p0.i64(ptr %new, ptr %old, i64 16, i1 false)
  call void @make(ptr %new)
  ret void
}

define i32 @both_needed() {
  %old = alloca [16 x i8]
  %new = alloca [16 x i8]
  store i32 1, ptr %old
  call void @llvm.memcpy.p0.p0.i64(ptr %new, ptr %old, i64 16, i1 false)
  call void @make(ptr %new)
  %original = load i32, ptr %old
  ret i32 %original
}

define void @escapes() {
  %old = alloca [16 x i8]
  %new = alloca [16 x i8]
  store i32 1, ptr %old
  call void @llvm.memcpy.p0.p0.i64(ptr %new, ptr %old, i64 16, i1 false)
  call void @keep(ptr %new)
  ret void
}
