; RUN: optplay -passes=instcombine
; A GPU has no C library, so these names mean whatever the program defines.
target triple = "amdgcn-amd-amdhsa"

@line = constant [4 x i8] c"hi\0A\00"

declare i32 @printf(ptr, ...)
declare i64 @strlen(ptr)
declare double @cos(double)

define i64 @strings() {
  call i32 (ptr, ...) @printf(ptr nonnull @line)
  %length = call i64 @strlen(ptr nonnull @line)
  ret i64 %length
}

define double @math() {
  %one = call double @cos(double 0.0)
  ret double %one
}
