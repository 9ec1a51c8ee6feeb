; RUN: optplay -passes=instcombine
target triple = "x86_64-unknown-linux-gnu"

@greeting = constant [12 x i8] c"hello there\00"

declare void @keep(ptr)
declare ptr @pass_on(ptr returned)
declare noalias ptr @make(i64) allocsize(0)
declare double @floor(double)
declare i32 @memcmp(ptr, ptr, i64)

define void @copy_nothing(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 0, i1 false)
  ret void
}

define void @move_text(ptr %p, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr @greeting, i64 %n, i1 false)
  ret void
}

define void @short_second_life() {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @keep(ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}

define i64 @size_of_text() {
  %r = call i64 @llvm.objectsize.i64.p0(ptr @greeting, i1 false, i1 false, i1 false)
  ret i64 %r
}

define void @assume_both(i1 %a, i1 %b) {
  %both = and i1 %a, %b
  call void @llvm.assume(i1 %both)
  ret void
}

define void @assume_twice(i1 %a) {
  call void @llvm.assume(i1 %a)
  call void @llvm.assume(i1 %a)
  ret void
}

define ptr @assume_loaded(ptr %p) {
  %r = load ptr, ptr %p
  %exists = icmp ne ptr %r, null
  call void @llvm.assume(i1 %exists)
  ret ptr %r
}

define void @stack_did_not_grow() {
  %saved = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %saved)
  ret void
}

define void @scope_of_nothing() {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  ret void
}

define ptr @forty_bytes() {
  %r = call ptr @make(i64 40)
  ret ptr %r
}

define ptr @same_pointer(ptr %p) {
  %r = call ptr @pass_on(ptr %p)
  ret ptr %r
}

define double @round_down(double %x) {
  %r = call double @floor(double %x)
  ret double %r
}

define i1 @same_bytes(ptr %p, ptr %q, i64 %n) {
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 %n)
  %r = icmp eq i32 %order, 0
  ret i1 %r
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
