; RUN: optplay -passes=slp-vectorizer
; The terms are put in the order of their addresses, and the one that is not a load is added afterwards.
target triple = "x86_64-unknown-linux-gnu"

define i32 @sum(ptr %p, i32 %start) {
  %p1 = getelementptr i32, ptr %p, i64 1
  %p2 = getelementptr i32, ptr %p, i64 2
  %p3 = getelementptr i32, ptr %p, i64 3
  %x0 = load i32, ptr %p
  %x1 = load i32, ptr %p1
  %x2 = load i32, ptr %p2
  %x3 = load i32, ptr %p3
  %s0 = add nsw i32 %x2, %start
  %s1 = add nsw i32 %s0, %x0
  %s2 = add nsw i32 %x3, %s1
  %s3 = add nsw i32 %s2, %x1
  ret i32 %s3
}
