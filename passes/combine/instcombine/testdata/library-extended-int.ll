; RUN: optplay -passes=instcombine
; This target passes an int in the whole of a 64-bit register, so new declarations say signext.
target triple = "s390x-unknown-linux-gnu"

@letter = constant [2 x i8] c"a\00"

declare i32 @printf(ptr, ...)
declare i32 @memcmp(ptr, ptr, i64)

define i1 @f(ptr %a, ptr %b, i64 %n) {
  call i32 (ptr, ...) @printf(ptr @letter)
  %order = call i32 @memcmp(ptr %a, ptr %b, i64 %n)
  %equal = icmp eq i32 %order, 0
  ret i1 %equal
}
