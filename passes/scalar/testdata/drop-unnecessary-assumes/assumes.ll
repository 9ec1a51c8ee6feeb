; RUN: optplay -passes=drop-unnecessary-assumes

define i32 @conditions(i32 %unused, i32 %masked) {
  %positive = icmp sgt i32 %unused, 0
  call void @llvm.assume(i1 %positive)
  %low = and i32 %masked, 3
  %multiple = icmp eq i32 %low, 0
  call void @llvm.assume(i1 %multiple)
  ret i32 %masked
}

define ptr @bundles(ptr %unused, ptr %used) {
  call void @llvm.assume(i1 true) [ "align"(ptr %unused, i64 8), "nonnull"(ptr %used), "cold"() ]
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %unused) ]
  ret ptr %used
}
