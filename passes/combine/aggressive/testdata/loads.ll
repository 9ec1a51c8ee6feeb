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

define i32 @word(ptr %p) {
  %p1 = getelementptr i8, ptr %p, i64 1
  %p2 = getelementptr i8, ptr %p, i64 2
  %p3 = getelementptr i8, ptr %p, i64 3
  %b0 = load i8, ptr %p
  %w0 = zext i8 %b0 to i32
  %b1 = load i8, ptr %p1
  %w1 = zext i8 %b1 to i32
  %s1 = shl i32 %w1, 8
  %r1 = or i32 %w0, %s1
  %b2 = load i8, ptr %p2
  %w2 = zext i8 %b2 to i32
  %s2 = shl i32 %w2, 16
  %r2 = or i32 %r1, %s2
  %b3 = load i8, ptr %p3
  %w3 = zext i8 %b3 to i32
  %s3 = shl i32 %w3, 24
  %r3 = or i32 %r2, %s3
  ret i32 %r3
}
