; RUN: optplay -passes=instcombine
; An int has 16 bits, so an abs of 32 is some other function.
target triple = "msp430"

@letter = constant [2 x i8] c"a\00"

declare i16 @printf(ptr, ...)
declare i32 @abs(i32)

define i32 @f(i32 %x) {
  call i16 (ptr, ...) @printf(ptr @letter)
  %other = call i32 @abs(i32 %x)
  ret i32 %other
}
