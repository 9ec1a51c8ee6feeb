; RUN: optplay -passes=slp-vectorizer
target triple = "x86_64-unknown-linux-gnu"

; The sum of two bytes needs nine bits, so it is made in sixteen.
define void @average(ptr noalias %to, ptr %a, ptr %b) {
  %pa0 = getelementptr i8, ptr %a, i64 0
  %pb0 = getelementptr i8, ptr %b, i64 0
  %a0 = load i8, ptr %pa0
  %b0 = load i8, ptr %pb0
  %x0 = zext i8 %a0 to i32
  %y0 = zext i8 %b0 to i32
  %sum0 = add nuw nsw i32 %x0, %y0
  %half0 = lshr i32 %sum0, 1
  %byte0 = trunc i32 %half0 to i8
  %to0 = getelementptr i8, ptr %to, i64 0
  store i8 %byte0, ptr %to0
  %pa1 = getelementptr i8, ptr %a, i64 1
  %pb1 = getelementptr i8, ptr %b, i64 1
  %a1 = load i8, ptr %pa1
  %b1 = load i8, ptr %pb1
  %x1 = zext i8 %a1 to i32
  %y1 = zext i8 %b1 to i32
  %sum1 = add nuw nsw i32 %x1, %y1
  %half1 = lshr i32 %sum1, 1
  %byte1 = trunc i32 %half1 to i8
  %to1 = getelementptr i8, ptr %to, i64 1
  store i8 %byte1, ptr %to1
  %pa2 = getelementptr i8, ptr %a, i64 2
  %pb2 = getelementptr i8, ptr %b, i64 2
  %a2 = load i8, ptr %pa2
  %b2 = load i8, ptr %pb2
  %x2 = zext i8 %a2 to i32
  %y2 = zext i8 %b2 to i32
  %sum2 = add nuw nsw i32 %x2, %y2
  %half2 = lshr i32 %sum2, 1
  %byte2 = trunc i32 %half2 to i8
  %to2 = getelementptr i8, ptr %to, i64 2
  store i8 %byte2, ptr %to2
  %pa3 = getelementptr i8, ptr %a, i64 3
  %pb3 = getelementptr i8, ptr %b, i64 3
  %a3 = load i8, ptr %pa3
  %b3 = load i8, ptr %pb3
  %x3 = zext i8 %a3 to i32
  %y3 = zext i8 %b3 to i32
  %sum3 = add nuw nsw i32 %x3, %y3
  %half3 = lshr i32 %sum3, 1
  %byte3 = trunc i32 %half3 to i8
  %to3 = getelementptr i8, ptr %to, i64 3
  store i8 %byte3, ptr %to3
  ret void
}
