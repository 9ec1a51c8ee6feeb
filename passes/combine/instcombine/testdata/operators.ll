; RUN: optplay -passes=instcombine

define i32 @constant_first(i32 %x) {
  %r = call i32 @llvm.smax.i32(i32 7, i32 %x)
  ret i32 %r
}

define i32 @two_offsets(i32 %x, i32 %y) {
  %a = add i32 %x, 11
  %b = add i32 %y, 30
  %r = add i32 %a, %b
  ret i32 %r
}

define i1 @not_less(i32 %x, i32 %y, i32 %z) {
  %a = icmp slt i32 %x, %y
  %b = icmp ult i32 %x, %z
  %both = and i1 %a, %b
  %r = xor i1 %both, true
  ret i1 %r
}

define i32 @half_vanishes(i32 %x, i32 %y, i32 %z) {
  %either = or i32 %x, %z
  %neither = xor i32 %either, -1
  %mixed = or i32 %neither, %y
  %r = and i32 %mixed, %x
  ret i32 %r
}

define i32 @room_to_shift(i8 %x) {
  %wide = zext i8 %x to i32
  %r = shl i32 %wide, 4
  ret i32 %r
}

define i32 @count_low_bits(i32 %x) {
  %low = and i32 %x, 63
  %r = call i32 @llvm.ctpop.i32(i32 %low)
  ret i32 %r
}
