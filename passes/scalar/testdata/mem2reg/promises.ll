; RUN: optplay -passes=mem2reg

define ptr @markers_and_metadata(ptr %x) {
  %v = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %v)
  call void @llvm.assume(i1 true) [ "align"(ptr %v, i64 8), "nonnull"(ptr %x) ]
  %y = load ptr, ptr %x
  store ptr %y, ptr %v
  %r = load ptr, ptr %v, !nonnull !0, !noundef !0
  call void @llvm.lifetime.end.p0(ptr %v)
  ret ptr %r
}

define i32 @undefined_but_noundef() {
  %v = alloca i32
  %r = load i32, ptr %v, !noundef !0
  ret i32 %r
}

!0 = !{}
