; RUN: optplay -passes=aggressive-instcombine
; The classic count of bits without a loop.
define i32 @count(i32 %x) {
  %odd = lshr i32 %x, 1
  %odd.bits = and i32 %odd, u0x55555555
  %pairs = sub i32 %x, %odd.bits
  %low = and i32 %pairs, u0x33333333
  %down = lshr i32 %pairs, 2
  %high = and i32 %down, u0x33333333
  %nibbles = add i32 %high, %low
  %next = lshr i32 %nibbles, 4
  %sums = add i32 %next, %nibbles
  %bytes = and i32 %sums, u0x0F0F0F0F
  %total = mul i32 %bytes, u0x01010101
  %r = lshr i32 %total, 24
  ret i32 %r
}
