; RUN: optplay -passes=aggressive-instcombine
; Bytes become one load if they are in the target's order, and nothing may change them meanwhile.
target datalayout = "e-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define i32 @little(ptr %p) {
  %p1 = getelementptr i8, ptr %p, i64 1
  %b0 = load i8, ptr %p
  %b1 = load i8, ptr %p1
  %w0 = zext i8 %b0 to i32
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 8
  %r = or i32 %s1, %w0
  ret i32 %r
}

define i16 @big(ptr %p) {
  %p1 = getelementptr i8, ptr %p, i64 1
  %b0 = load i8, ptr %p
  %b1 = load i8, ptr %p1
  %w0 = zext i8 %b0 to i16
  %w1 = zext i8 %b1 to i16
  %s0 = shl i16 %w0, 8
  %r = or i16 %s0, %w1
  ret i16 %r
}

define i16 @overwritten(ptr %p, ptr %q) {
  %p1 = getelementptr i8, ptr %p, i64 1
  %b0 = load i8, ptr %p
  store i8 0, ptr %q
  %b1 = load i8, ptr %p1
  %w0 = zext i8 %b0 to i16
  %w1 = zext i8 %b1 to i16
  %s1 = shl i16 %w1, 8
  %r = or i16 %s1, %w0
  ret i16 %r
}
