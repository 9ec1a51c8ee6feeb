; RUN: optplay -passes=inferattrs
; A function is the library's only if it is a declaration of the right type that may be built in.
target triple = "x86_64-unknown-linux-gnu"

declare ptr @malloc(i64)
declare i64 @strlen(ptr)
declare ptr @strcpy(ptr, ptr)
declare double @sqrt(double) memory(none)
declare i32 @puts(i32)
declare void @free(ptr) nobuiltin

define i32 @atoi(ptr %s) {
  ret i32 0
}
