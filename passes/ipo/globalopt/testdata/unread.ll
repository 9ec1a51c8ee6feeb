; RUN: optplay -passes=globalopt
; A variable that is never read needs no stores, but for those that a leak checker would see.
@log = internal global [8 x i32] zeroinitializer
@root = internal global ptr null
@port = internal global i32 0

define void @f(i64 %i, i32 %x, ptr %heap) {
  %p = getelementptr i32, ptr @log, i64 %i
  %y = mul i32 %x, 3
  store i32 %y, ptr %p
  call void @llvm.memset.p0.i64(ptr @log, i8 1, i64 32, i1 false)
  store ptr null, ptr @root
  store ptr %heap, ptr @root
  store volatile i32 1, ptr @port
  ret void
}
