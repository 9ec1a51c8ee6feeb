; RUN: optplay -passes=instsimplify
; Known bits, regrouping and distribution.

define i8 @chain(i8 %x, i8 %y) {
  %a = add i8 %x, %y
  %b = sub i8 %a, %y
  %unused = mul i8 %b, %b
  %r = or i8 %b, 0
  ret i8 %r
}

define i8 @regroup(i8 %x) {
  %a = add i8 %x, 3
  %r = add i8 %a, -3
  ret i8 %r
}

define i8 @regroup_difference(i8 %x) {
  %a = add i8 %x, 3
  %r = sub i8 %x, %a
  ret i8 %r
}

define i8 @distribute(i8 %x) {
  %a = and i8 %x, 12
  %b = or i8 %a, 1
  %r = and i8 %b, 1
  ret i8 %r
}

define i8 @field(i8 %x, i4 %y) {
  %high = shl nuw i8 %x, 4
  %low = zext i4 %y to i8
  %both = or i8 %high, %low
  %r = and i8 %both, 15
  ret i8 %r
}

define i8 @shift_too_far(i8 %x, i8 %n) {
  %big = or i8 %n, 8
  %r = shl i8 %x, %big
  ret i8 %r
}

define i8 @shift_by_nothing(i8 %x, i8 %n) {
  %high = and i8 %n, -8
  %r = lshr i8 %x, %high
  ret i8 %r
}

define i8 @shift_changes_sign(i8 %x) {
  %a = and i8 %x, 127
  %b = or i8 %a, 64
  %r = shl nsw i8 %b, 1
  ret i8 %r
}

define i8 @small_dividend(i8 %x) {
  %a = and i8 %x, 7
  %r = urem i8 %a, 8
  ret i8 %r
}

define i8 @dividend_may_be_as_large(i8 %x) {
  %a = and i8 %x, 15
  %r = sdiv i8 %a, 15
  ret i8 %r
}

define i8 @not_exact(i8 %x) {
  %odd = or i8 %x, 1
  %r = udiv exact i8 %odd, 2
  ret i8 %r
}

define i8 @product_may_wrap(i8 %x, i8 %y) {
  %a = mul i8 %x, %y
  %r = udiv i8 %a, %y
  ret i8 %r
}

define i8 @both_arms(i1 %c) {
  %a = select i1 %c, i8 2, i8 4
  %r = and i8 %a, 1
  ret i8 %r
}

define i8 @known_minimum(i8 %x) {
  %a = and i8 %x, 3
  %r = call i8 @llvm.umin.i8(i8 %a, i8 9)
  ret i8 %r
}

define { i8, i1 } @no_overflow(i8 %x) {
  %r = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %x, i8 %x)
  ret { i8, i1 } %r
}
