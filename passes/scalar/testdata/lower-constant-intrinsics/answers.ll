; RUN: optplay -passes=lower-constant-intrinsics

define i32 @not_constant(i32 %x) {
entry:
  %known = call i1 @llvm.is.constant.i32(i32 %x)
  %unknown = xor i1 %known, true
  br i1 %unknown, label %general, label %special
special:
  ret i32 1
general:
  ret i32 2
}

@weak = weak global [8 x i8] zeroinitializer

define void @sizes(i1 %c, ptr %any) {
  %small = alloca [10 x i8]
  %large = alloca [20 x i8]
  %inside = getelementptr i8, ptr %small, i64 4
  %either = select i1 %c, ptr %inside, ptr %large
  %heap = call ptr @allocate(i64 3, i64 8)
  %rest = call i64 @llvm.objectsize.i64.p0(ptr %inside, i1 false, i1 true, i1 false)
  %most = call i64 @llvm.objectsize.i64.p0(ptr %either, i1 false, i1 true, i1 false)
  %least = call i64 @llvm.objectsize.i64.p0(ptr %either, i1 true, i1 true, i1 false)
  %product = call i64 @llvm.objectsize.i64.p0(ptr %heap, i1 false, i1 true, i1 false)
  %unknown = call i64 @llvm.objectsize.i64.p0(ptr %any, i1 false, i1 true, i1 false)
  %replaceable = call i64 @llvm.objectsize.i64.p0(ptr @weak, i1 false, i1 true, i1 false)
  %literal = call i1 @llvm.is.constant.i32(i32 7)
  %address = call i1 @llvm.is.constant.p0(ptr @weak)
  call void (...) @use(i64 %rest, i64 %most, i64 %least, i64 %product, i64 %unknown, i64 %replaceable, i1 %literal, i1 %address)
  ret void
}

declare ptr @allocate(i64, i64) allocsize(0, 1)
declare void @use(...)
