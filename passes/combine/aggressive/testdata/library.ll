; RUN: optplay -passes=aggressive-instcombine
; Short string comparisons and searches are written out, and a square root that cannot fail is an intrinsic.
target triple = "x86_64-unknown-linux-gnu"

@dash = constant [2 x i8] c"-\00"
@word = constant [5 x i8] c"noon\00"

declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare ptr @memchr(ptr, i32, i64)
declare double @sqrt(double)

define i1 @is_dash(ptr %s) {
entry:
  %order = call i32 @strcmp(ptr %s, ptr @dash)
  %r = icmp eq i32 %order, 0
  ret i1 %r
}

define i1 @after_prefix(ptr %s) {
entry:
  %order = call i32 @strncmp(ptr @word, ptr %s, i64 2)
  %r = icmp slt i32 %order, 0
  ret i1 %r
}

define i1 @too_long(ptr %s) {
  %order = call i32 @strcmp(ptr %s, ptr @word)
  %r = icmp eq i32 %order, 0
  ret i1 %r
}

define i32 @number_is_used(ptr %s) {
  %order = call i32 @strcmp(ptr %s, ptr @dash)
  ret i32 %order
}

define ptr @first_match(i32 %c) {
entry:
  %r = call ptr @memchr(ptr @word, i32 %c, i64 3)
  ret ptr %r
}

define double @length(double noundef %x, double noundef %y) {
  %square = fmul double %y, %y
  %sum = call double @llvm.fmuladd.f64(double %x, double %x, double %square)
  %r = call double @sqrt(double %sum)
  ret double %r
}

define double @roots(double %x) {
  %size = call double @llvm.fabs.f64(double %x)
  %safe = call double @sqrt(double %size)
  %may_fail = call double @sqrt(double %x)
  %r = fadd double %safe, %may_fail
  ret double %r
}
