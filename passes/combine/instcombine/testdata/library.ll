; RUN: optplay -passes=instcombine

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@line = private constant [4 x i8] c"hi\0A\00"

declare i32 @printf(ptr, ...)
declare i32 @fputs(ptr, ptr)
declare i64 @strlen(ptr)
declare i32 @memcmp(ptr, ptr, i64)

define i64 @length() {
  %r = call i64 @strlen(ptr @line)
  ret i64 %r
}

define i32 @only_the_unused_result_allows_puts() {
  %unused = call i32 (ptr, ...) @printf(ptr @line)
  %r = call i32 (ptr, ...) @printf(ptr @line)
  ret i32 %r
}

define i32 @one_byte(ptr %p, ptr %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  ret i32 %r
}

define i64 @not_the_library() {
  %r = call i64 @strlen(ptr nonnull @line) nobuiltin
  ret i64 %r
}

define void @known_length(ptr %stream) {
  %unused = call i32 @fputs(ptr @line, ptr %stream)
  ret void
}
