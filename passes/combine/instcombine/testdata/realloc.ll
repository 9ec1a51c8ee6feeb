; RUN: optplay -passes=instcombine
; The malloc that this declares gets the library's attributes.
target triple = "x86_64-unknown-linux-gnu"

declare ptr @realloc(ptr, i64)

define ptr @first(i64 %n) {
  %p = call ptr @realloc(ptr null, i64 %n)
  ret ptr %p
}
