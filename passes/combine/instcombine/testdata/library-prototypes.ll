; RUN: optplay -passes=instcombine
; A function whose type is not quite the library's is the program's own.
target triple = "x86_64-pc-linux-gnu"

declare i64 @labs(i32)
declare i32 @strlen(ptr)
declare float @floor(float)

@word = constant [3 x i8] c"hi\00"

define i64 @result_is_wider(i32 %x) {
  %other = call i64 @labs(i32 %x)
  ret i64 %other
}

define i32 @size_is_narrower() {
  %other = call i32 @strlen(ptr nonnull @word)
  ret i32 %other
}

define float @another_format(float %x) {
  %other = call float @floor(float %x)
  ret float %other
}
