; RUN: optplay -passes=instcombine

define i32 @there_and_further(i32 %x, i32 %n) {
  %rest = sub i32 20, %n
  %a = shl i32 %x, %n
  %r = shl i32 %a, %rest
  ret i32 %r
}

define i32 @field_to_top(i32 %x, i32 %n) {
  %high = shl i32 -1, %n
  %mask = xor i32 %high, -1
  %field = and i32 %x, %mask
  %up = sub i32 32, %n
  %r = shl i32 %field, %up
  ret i32 %r
}

define i1 @top_bit(i16 %x, i16 %n) {
  %rest = sub i16 15, %n
  %a = ashr i16 %x, %n
  %b = lshr i16 %a, %rest
  %r = icmp ne i16 %b, 0
  ret i1 %r
}

define i1 @bits_meet(i32 %x, i32 %y, i32 %n) {
  %rest = sub i32 9, %n
  %a = lshr i32 %x, %n
  %b = shl i32 %y, %rest
  %both = and i32 %a, %b
  %r = icmp eq i32 %both, 0
  ret i1 %r
}

define i32 @backwards(i32 %x, i32 %y) {
  %d = sub i32 %x, %y
  %r = mul i32 %d, -16
  ret i32 %r
}

define i32 @exponent(i32 %n) {
  %p = shl nuw i32 8, %n
  %r = call i32 @llvm.ctlz.i32(i32 %p, i1 true)
  ret i32 %r
}

define i32 @smaller_exponent(i32 %n) {
  %p = shl i32 1, %n
  %m = call i32 @llvm.umin.i32(i32 %p, i32 64)
  %r = call i32 @llvm.cttz.i32(i32 %m, i1 false)
  ret i32 %r
}
