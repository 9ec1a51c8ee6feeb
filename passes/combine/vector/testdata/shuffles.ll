; RUN: optplay -passes=vector-combine
target triple = "x86_64-unknown-linux-gnu"

define <4 x i32> @merged(<4 x i32> %a, <4 x i32> %b) {
  %reversed = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %mixed = shufflevector <4 x i32> %reversed, <4 x i32> %b, <4 x i32> <i32 0, i32 5, i32 1, i32 4>
  ret <4 x i32> %mixed
}

define <4 x float> @permuted_sum(<4 x float> %a, <4 x float> %b) {
  %x = shufflevector <4 x float> %a, <4 x float> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  %y = shufflevector <4 x float> %b, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %sum = fadd <4 x float> %x, %y
  %back = shufflevector <4 x float> %sum, <4 x float> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  ret <4 x float> %back
}

; Only the flags of both survive.
define <4 x i32> @two_products(<2 x i32> %a, <2 x i32> %b) {
  %x = mul nuw nsw <2 x i32> %a, splat (i32 3)
  %y = mul nsw <2 x i32> %b, splat (i32 5)
  %both = shufflevector <2 x i32> %x, <2 x i32> %y, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x i32> %both
}

; A poison lane would become a divisor.
define <4 x i32> @two_quotients(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c) {
  %x = sdiv <4 x i32> %a, %b
  %y = sdiv <4 x i32> %a, %c
  %both = shufflevector <4 x i32> %x, <4 x i32> %y, <4 x i32> <i32 0, i32 poison, i32 6, i32 7>
  ret <4 x i32> %both
}

define <4 x float> @halves(<4 x float> %a) {
  %low = shufflevector <4 x float> %a, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  %high = shufflevector <4 x float> %a, <4 x float> poison, <2 x i32> <i32 2, i32 3>
  %x = fneg <2 x float> %low
  %y = fneg <2 x float> %high
  %whole = shufflevector <2 x float> %x, <2 x float> %y, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x float> %whole
}

define <4 x i32> @cast(<8 x i16> %a) {
  %swapped = shufflevector <8 x i16> %a, <8 x i16> poison, <8 x i32> <i32 2, i32 3, i32 0, i32 1, i32 6, i32 7, i32 4, i32 5>
  %words = bitcast <8 x i16> %swapped to <4 x i32>
  ret <4 x i32> %words
}
