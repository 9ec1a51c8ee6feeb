; RUN: optplay -passes=slp-vectorizer
; A store cannot wait past what may read it, nor a load past what may change it.
target triple = "x86_64-unknown-linux-gnu"

define void @overlapping(ptr %to, ptr %from) {
  %from1 = getelementptr i8, ptr %from, i64 8
  %to1 = getelementptr i8, ptr %to, i64 8
  %x0 = load i64, ptr %from
  store i64 %x0, ptr %to
  %x1 = load i64, ptr %from1
  store i64 %x1, ptr %to1
  ret void
}

define void @changed(ptr %to, ptr %from, ptr %other) {
  %from1 = getelementptr i8, ptr %from, i64 8
  %to1 = getelementptr i8, ptr %to, i64 8
  %x0 = load i64, ptr %from
  store i64 0, ptr %other
  %x1 = load i64, ptr %from1
  store i64 %x0, ptr %to
  store i64 %x1, ptr %to1
  ret void
}

define void @volatile(ptr %to) {
  %to1 = getelementptr i8, ptr %to, i64 8
  store volatile i64 1, ptr %to
  store volatile i64 2, ptr %to1
  ret void
}

declare void @may_throw() memory(none)

; DIFFERS: opt sinks the first store past the call, although a caller that catches would have seen it
define void @interrupted(ptr %to) {
  store double 1.0, ptr %to
  call void @may_throw()
  %second = getelementptr i8, ptr %to, i64 8
  store double 2.0, ptr %second
  ret void
}
