; RUN: optplay -passes=aggressive-instcombine
; The products of the halves add up to the upper half of a wide product, if no carry is lost.

define i8 @ladder(i8 %x, i8 %y) {
  %xl = and i8 %x, 15
  %xh = lshr i8 %x, 4
  %yl = and i8 %y, 15
  %yh = lshr i8 %y, 4
  %ll = mul i8 %xl, %yl
  %hl = mul i8 %xh, %yl
  %lh = mul i8 %xl, %yh
  %hh = mul i8 %xh, %yh
  %carry = lshr i8 %ll, 4
  %t = add i8 %hl, %carry
  %tl = and i8 %t, 15
  %th = lshr i8 %t, 4
  %w = add i8 %tl, %lh
  %wh = lshr i8 %w, 4
  %top = add i8 %th, %hh
  %r = add i8 %top, %wh
  ret i8 %r
}

define i8 @one_cross_sum(i8 %x, i8 %y) {
  %xl = and i8 %x, 15
  %xh = lshr i8 %x, 4
  %yl = and i8 %y, 15
  %yh = lshr i8 %y, 4
  %ll = mul i8 %xl, %yl
  %hl = mul i8 %xh, %yl
  %lh = mul i8 %xl, %yh
  %hh = mul i8 %xh, %yh
  %carry = lshr i8 %ll, 4
  %a = and i8 %hl, 15
  %b = add i8 %carry, %a
  %cross = add i8 %b, %lh
  %c = lshr i8 %hl, 4
  %d = lshr i8 %cross, 4
  %top = add i8 %c, %hh
  %r = add i8 %top, %d
  ret i8 %r
}

define i8 @columns(i8 %x, i8 %y) {
  %xl = and i8 %x, 15
  %xh = lshr i8 %x, 4
  %yl = and i8 %y, 15
  %yh = lshr i8 %y, 4
  %ll = mul i8 %xl, %yl
  %hl = mul i8 %xh, %yl
  %lh = mul i8 %xl, %yh
  %hh = mul i8 %xh, %yh
  %carry = lshr i8 %ll, 4
  %a = and i8 %hl, 15
  %b = and i8 %lh, 15
  %ab = add i8 %carry, %a
  %middle = add i8 %ab, %b
  %c = lshr i8 %hl, 4
  %d = lshr i8 %lh, 4
  %e = lshr i8 %middle, 4
  %cd = add i8 %hh, %c
  %top = add i8 %cd, %d
  %r = add i8 %top, %e
  ret i8 %r
}

define i8 @loses_a_carry(i8 %x, i8 %y) {
  %xl = and i8 %x, 15
  %xh = lshr i8 %x, 4
  %yl = and i8 %y, 15
  %yh = lshr i8 %y, 4
  %ll = mul i8 %xl, %yl
  %hl = mul i8 %xh, %yl
  %lh = mul i8 %xl, %yh
  %hh = mul i8 %xh, %yh
  %carry = lshr i8 %ll, 4
  %t = add i8 %hl, %ll
  %tl = and i8 %t, 15
  %th = lshr i8 %t, 4
  %w = add i8 %tl, %lh
  %wh = lshr i8 %w, 4
  %top = add i8 %th, %hh
  %r = add i8 %top, %wh
  ret i8 %r
}
