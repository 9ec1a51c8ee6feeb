; RUN: optplay -passes=inferattrs
; Only strlen is this library's.
target triple = "x86_64-pc-windows-msvc"

declare i64 @strlen(ptr)
declare i32 @bcmp(ptr, ptr, i64)
declare i32 @chmod(ptr, i32)
declare ptr @memalign(i64, i64)
