; RUN: optplay -passes=sroa
target datalayout = "E-n32"

define i8 @first_byte_is_the_highest(i32 %x) {
  %u = alloca i32
  store i32 %x, ptr %u
  %b = load i8, ptr %u
  ret i8 %b
}
