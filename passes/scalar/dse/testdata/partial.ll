; RUN: optplay -passes=dse

define void @both_ends(ptr %p, i64 %x) {
  call void @llvm.memset.p0.i64(ptr align 8 dereferenceable(48) %p, i8 0, i64 48, i1 false)
  store i64 %x, ptr %p
  %last = getelementptr i8, ptr %p, i64 40
  store i64 %x, ptr %last
  ret void
}

define void @less_than_the_alignment(ptr %p, i8 %x) {
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 16, i1 false)
  store i8 %x, ptr %p
  ret void
}

define i32 @constants(ptr %p, ptr noalias %q) {
  store i32 u0x11223344, ptr %p
  %second = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %second
  store i32 u0x11223344, ptr %q
  %read = load i32, ptr %q
  store i8 0, ptr %q
  ret i32 %read
}
