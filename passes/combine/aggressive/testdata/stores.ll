; RUN: optplay -passes=aggressive-instcombine
; The pieces of a value are stored at once, unless something could see the first without the second.
target datalayout = "e-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

declare void @may_stop() memory(none)

define void @upper_half(ptr %p, i32 %x) {
  %p1 = getelementptr i8, ptr %p, i64 1
  %s2 = lshr i32 %x, 16
  %b2 = trunc i32 %s2 to i8
  store i8 %b2, ptr %p
  %s3 = lshr i32 %x, 24
  %b3 = trunc i32 %s3 to i8
  store i8 %b3, ptr %p1
  ret void
}

define i8 @seen(ptr %p, ptr %q, i16 %x) {
  %p1 = getelementptr i8, ptr %p, i64 1
  %b0 = trunc i16 %x to i8
  store i8 %b0, ptr %p
  %v = load i8, ptr %q
  %s1 = lshr i16 %x, 8
  %b1 = trunc i16 %s1 to i8
  store i8 %b1, ptr %p1
  ret i8 %v
}

define void @interrupted(ptr %p, i16 %x) {
  %p1 = getelementptr i8, ptr %p, i64 1
  %b0 = trunc i16 %x to i8
  store i8 %b0, ptr %p
  call void @may_stop()
  %s1 = lshr i16 %x, 8
  %b1 = trunc i16 %s1 to i8
  store i8 %b1, ptr %p1
  ret void
}
