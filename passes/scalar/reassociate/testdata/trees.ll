; RUN: optplay -passes=reassociate

define i32 @constants_meet_and_nsw_goes(i32 %a, i32 %b) {
  %x = add nsw i32 %a, 5
  %y = add nsw i32 %x, %b
  %r = add nsw i32 %y, 7
  ret i32 %r
}

define i32 @nuw_stays_on_a_sum(i32 %a, i32 %b, i32 %c) {
  %x = add nuw i32 %c, %b
  %r = add nuw i32 %x, %a
  ret i32 %r
}

define i32 @nuw_leaves_a_product(i32 %a, i32 %b, i32 %c) {
  %x = mul nuw i32 %c, %b
  %r = mul nuw i32 %x, %a
  ret i32 %r
}

define i32 @cancels(i32 %a, i32 %b) {
  %x = add i32 %a, %b
  %r = sub i32 %x, %a
  ret i32 %r
}

define i32 @common_factor(i32 %a, i32 %b) {
  %x = shl i32 %a, 2
  %y = mul i32 %b, -4
  %r = add i32 %x, %y
  ret i32 %r
}

define i32 @fourth_power(i32 %a) {
  %x = mul i32 %a, %a
  %y = mul i32 %x, %a
  %r = mul i32 %y, %a
  ret i32 %r
}

define i32 @masks(i32 %a) {
  %x = or i32 %a, 12
  %y = and i32 %a, 10
  %r = xor i32 %x, %y
  ret i32 %r
}

define float @fast(float %a) {
  %x = fadd reassoc nsz float %a, 1.0
  %r = fadd reassoc nsz float %x, 2.0
  ret float %r
}

define float @strict_moves_only_signs(float %a, float %b) {
  %x = fmul float %b, -2.0
  %y = fadd float %a, %x
  %z = fadd float %y, 1.0
  %r = fadd float %z, 2.0
  ret float %r
}
