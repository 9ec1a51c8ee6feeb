; RUN: optplay -passes=dse
; A volatile fill need not leave its bytes in memory, and a volatile store of a matrix is never dead.
define void @store_before(ptr %p) {
  store i32 1, ptr %p
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 true)
  ret void
}

define void @store_after(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 true)
  store i32 0, ptr %p
  ret void
}

define void @matrix() {
  %slot = alloca [4 x i32]
  call void @llvm.matrix.column.major.store.v4i32.i64(<4 x i32> zeroinitializer, ptr %slot, i64 2, i1 true, i32 2, i32 2)
  ret void
}
