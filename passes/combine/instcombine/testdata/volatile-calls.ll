; RUN: optplay -passes=instcombine
; A volatile access may go to any address, and stays as it is written.
@word = global i32 0

define i1 @may_be_null(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 256, i1 true)
  %is_null = icmp eq ptr %p, null
  ret i1 %is_null
}

define void @stays_a_copy(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr @word, ptr %p, i64 4, i1 true)
  ret void
}

define void @unused_matrix(ptr %p) {
  %kept = call <4 x i32> @llvm.matrix.column.major.load.v4i32.i64(ptr %p, i64 2, i1 true, i32 2, i32 2)
  %dropped = call <4 x i32> @llvm.matrix.column.major.load.v4i32.i64(ptr %p, i64 2, i1 false, i32 2, i32 2)
  ret void
}
