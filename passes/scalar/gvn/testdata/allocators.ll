; RUN: optplay -passes=gvn
target triple = "x86_64-pc-linux-gnu"

@count = global i32 0

declare noalias ptr @malloc(i64)
declare noalias ptr @counted(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="counted"
declare noalias ptr @_Znam(i64) nobuiltin

define noalias ptr @_Znwm(i64 %n) nobuiltin {
  store i32 1, ptr @count
  %p = call ptr @malloc(i64 %n)
  ret ptr %p
}

define i32 @own_allocator(ptr %out) {
  store i32 0, ptr @count
  %p = call ptr @counted(i64 8)
  %after = load i32, ptr @count
  store ptr %p, ptr %out
  ret i32 %after
}

; DIFFERS: opt takes @count to be unchanged, though the module's operator new changes it.
define i32 @replaced_new(ptr %out) {
  store i32 0, ptr @count
  %p = call ptr @_Znwm(i64 8) builtin
  %after = load i32, ptr @count
  store ptr %p, ptr %out
  ret i32 %after
}

define i32 @library_new(ptr %out) {
  store i32 0, ptr @count
  %p = call ptr @_Znam(i64 8) builtin
  %after = load i32, ptr @count
  store ptr %p, ptr %out
  ret i32 %after
}
