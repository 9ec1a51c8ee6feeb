; RUN: optplay -passes=aggressive-instcombine
; Chains that only test bits become one mask.

define i8 @any(i8 %x) {
  %a = lshr i8 %x, 2
  %b = lshr i8 %x, 6
  %either = or i8 %a, %b
  %r = and i8 %either, 1
  ret i8 %r
}

define i8 @all(i8 %x) {
  %a = lshr i8 %x, 4
  %low = and i8 %x, 1
  %r = and i8 %a, %low
  ret i8 %r
}

define i8 @two_sources(i8 %x, i8 %y) {
  %a = lshr i8 %x, 2
  %either = or i8 %a, %y
  %r = and i8 %either, 1
  ret i8 %r
}

define i1 @all_zero(i8 %x, i8 %y, i8 %z) {
  %keeps = shl nuw i8 %x, 4
  %loses = shl i8 %y, 2
  %some = or i8 %keeps, %loses
  %all = or i8 %z, %some
  %r = icmp eq i8 %all, 0
  ret i1 %r
}
