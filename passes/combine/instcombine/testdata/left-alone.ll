; RUN: optplay -passes=instcombine
; Each of these could be rewritten, but opt-22 leaves it, and so do we.

declare void @use(i32)
declare void @note(i1)

define i32 @sign_has_a_third_use(i32 %x) {
  %sign = ashr i32 %x, 31
  call void @use(i32 %sign)
  %flipped = xor i32 %x, %sign
  %r = sub i32 %flipped, %sign
  ret i32 %r
}

define i32 @product_fits_only_by_range(i32 %x) {
  %tens = sdiv i32 %x, 10
  %r = mul i32 %tens, 9
  ret i32 %r
}

define <2 x i16> @lanes_have_their_own_bounds(<2 x i16> %x) {
  %part = sdiv <2 x i16> %x, <i16 3, i16 5>
  %r = add <2 x i16> %part, splat (i16 1)
  ret <2 x i16> %r
}

define <2 x ptr> @many_addresses(<2 x ptr> %p) {
  %r = getelementptr inbounds i8, <2 x ptr> %p, i64 24
  ret <2 x ptr> %r
}

define i32 @negation_is_not_free(i1 %c, i32 %x) {
  %either = select i1 %c, i32 %x, i32 20
  %r = sub i32 0, %either
  ret i32 %r
}

define <4 x i32> @filler(<2 x i32> %x) {
  %anything = freeze <2 x i32> poison
  %r = shufflevector <2 x i32> %x, <2 x i32> %anything, <4 x i32> <i32 0, i32 2, i32 1, i32 3>
  ret <4 x i32> %r
}

define i1 @low_test_is_shared(i32 %x) {
  %low = trunc i32 %x to i8
  %a = icmp eq i8 %low, 5
  call void @note(i1 %a)
  %high = and i32 %x, 65280
  %b = icmp eq i32 %high, 512
  %r = and i1 %a, %b
  ret i1 %r
}

define i1 @float_with_a_gap(float %x) {
  %large = fcmp ogt float %x, 2.0
  %nine = fcmp oeq float %x, 9.0
  %r = or i1 %large, %nine
  ret i1 %r
}

define <2 x float> @divisor_with_poison(<2 x float> %x) {
  %r = fdiv <2 x float> %x, <float 4.0, float poison>
  ret <2 x float> %r
}
