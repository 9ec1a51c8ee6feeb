; RUN: optplay -passes=instcombine
target datalayout = "e-n8:16:32:64"
target triple = "x86_64-pc-linux-gnu"

@word = constant [6 x i8] c"lemon\00"
@number = constant [6 x i8] c" -0x1\00"

declare i64 @strnlen(ptr, i64)
declare ptr @memchr(ptr, i32, i64)
declare i64 @strtol(ptr, ptr, i32)
declare ptr @stpcpy(ptr, ptr)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare ptr @__memset_chk(ptr, i32, i64, i64)
declare double @sqrt(double)
; DIFFERS: opt leaves a function for floats without the attributes of the library.
declare float @sqrtf(float)
declare double @pow(double, double)
declare double @exp2(double)
declare double @log2(double)
declare double @cos(double)
declare double @fmod(double, double)

define i64 @bounded(i64 %n) {
  %r = call i64 @strnlen(ptr @word, i64 %n)
  ret i64 %r
}

define ptr @found_if_reached(i64 %n) {
  %r = call ptr @memchr(ptr @word, i32 109, i64 %n)
  ret ptr %r
}

define i64 @parsed() {
  %r = call i64 @strtol(ptr @number, ptr null, i32 0)
  ret i64 %r
}

define ptr @end_of_copy(ptr %p) {
  %r = call ptr @stpcpy(ptr %p, ptr @word)
  ret ptr %r
}

define i32 @cut_off(ptr %p) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 4, ptr @word)
  ret i32 %r
}

define ptr @fits(ptr %p) {
  %r = call ptr @__memset_chk(ptr %p, i32 0, i64 24, i64 24)
  ret ptr %r
}

define ptr @overflows(ptr %p) {
  %r = call ptr @__memset_chk(ptr %p, i32 0, i64 25, i64 24)
  ret ptr %r
}

define float @root(float %x) {
  %w = fpext float %x to double
  %s = call double @sqrt(double %w)
  %r = fptrunc double %s to float
  ret float %r
}

define double @square(double %x) {
  %r = call double @pow(double noundef %x, double 2.0)
  ret double %r
}

define double @undone(double %x) {
  %e = call fast double @exp2(double %x)
  %r = call fast double @log2(double %e)
  ret double %r
}

define double @even(double %x) {
  %n = fneg double %x
  %r = call double @cos(double %n)
  ret double %r
}

define double @remainder_of(double %x, double %y) {
  %r = call nnan double @fmod(double %x, double %y)
  ret double %r
}
