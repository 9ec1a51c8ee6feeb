; RUN: optplay -passes=vector-combine
target triple = "x86_64-unknown-linux-gnu"

define i32 @two_lanes(<4 x i32> %a, <4 x i32> %b) {
  %x = extractelement <4 x i32> %a, i64 1
  %y = extractelement <4 x i32> %b, i64 2
  %sum = add nsw i32 %x, %y
  ret i32 %sum
}

; The other lanes of the divisor may be zero.
define i32 @quotient(<4 x i32> %a, <4 x i32> %b) {
  %x = extractelement <4 x i32> %a, i64 1
  %y = extractelement <4 x i32> %b, i64 1
  %q = udiv i32 %x, %y
  ret i32 %q
}

define i1 @two_tests(<4 x i32> %a) {
  %x = extractelement <4 x i32> %a, i64 1
  %y = extractelement <4 x i32> %a, i64 2
  %p = icmp sgt i32 %x, 5
  %q = icmp sgt i32 %y, 9
  %both = and i1 %p, %q
  ret i1 %both
}

define <4 x float> @moved(<4 x float> %a, <4 x float> %b) {
  %x = extractelement <4 x float> %a, i64 2
  %v = insertelement <4 x float> %b, float %x, i64 1
  ret <4 x float> %v
}

define <4 x i32> @one_lane(i32 %x) {
  %v = insertelement <4 x i32> <i32 1, i32 2, i32 3, i32 4>, i32 %x, i64 0
  %w = mul <4 x i32> %v, splat (i32 7)
  ret <4 x i32> %w
}

define i32 @two_sums(<4 x i32> %a, <4 x i32> %b) {
  %x = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %a)
  %y = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %b)
  %difference = sub nsw i32 %x, %y
  ret i32 %difference
}
