; RUN: optplay -passes=dse
; A call that may be left out when its memory is not needed still reads what it reads.
target triple = "x86_64-pc-linux-gnu"

@limit = global i64 0

declare noalias ptr @strdup(ptr) nounwind
declare noalias ptr @strndup(ptr, i64) nounwind
declare noalias ptr @limited(i64) nounwind allockind("alloc,uninitialized") "alloc-family"="limited"
declare void @free(ptr) allockind("free")

define ptr @prefix(ptr %text, ptr %end) {
  %old = load i8, ptr %end
  store i8 0, ptr %end
  %copy = call ptr @strdup(ptr %text)
  store i8 %old, ptr %end
  ret ptr %copy
}

define ptr @from_the_stack() {
  %text = alloca [2 x i8]
  store i16 97, ptr %text
  %copy = call ptr @strndup(ptr %text, i64 2)
  ret ptr %copy
}

define ptr @reads_a_global() {
  store i64 100, ptr @limit
  %p = call ptr @limited(i64 8)
  store i64 0, ptr @limit
  ret ptr %p
}

; The library's free needs no allocptr to say what it frees.
define void @freed(ptr %p) {
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret void
}
