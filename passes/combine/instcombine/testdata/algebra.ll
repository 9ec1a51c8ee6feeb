; RUN: optplay -passes=instcombine

define i1 @between(i8 %x) {
  %low = icmp sgt i8 %x, 9
  %high = icmp slt i8 %x, 20
  %both = select i1 %low, i1 %high, i1 false
  ret i1 %both
}

define i1 @either_case(i8 %x) {
  %upper = icmp eq i8 %x, 81
  %lower = icmp eq i8 %x, 113
  %either = or i1 %upper, %lower
  ret i1 %either
}

define i1 @two_flags(i8 %x, i1 %other) {
  %a = and i8 %x, 4
  %b = and i8 %x, 16
  %set = icmp ne i8 %a, 0
  %clear = icmp eq i8 %b, 0
  %first = and i1 %set, %other
  %all = and i1 %first, %clear
  ret i1 %all
}

define i1 @less_or_equal(i8 %x, i8 %y) {
  %less = icmp slt i8 %x, %y
  %equal = icmp eq i8 %x, %y
  %either = or i1 %less, %equal
  ret i1 %either
}

define i1 @signed_and_unsigned_stay_apart(i8 %x, i8 %y) {
  %signed = icmp slt i8 %x, %y
  %unsigned = icmp ugt i8 %x, %y
  %either = or i1 %signed, %unsigned
  ret i1 %either
}

define i8 @negated_product(i8 %x, i8 %y) {
  %product = mul i8 %y, 7
  %r = sub i8 %x, %product
  ret i8 %r
}

define i8 @divide_by_shifted(i8 %x, i8 %n) {
  %power = shl i8 4, %n
  %r = udiv i8 %x, %power
  ret i8 %r
}

define i32 @swap_bytes(i32 %x) {
  %a = shl i32 %x, 24
  %b.moved = shl i32 %x, 8
  %b = and i32 %b.moved, 16711680
  %c.moved = lshr i32 %x, 8
  %c = and i32 %c.moved, 65280
  %d = lshr i32 %x, 24
  %ab = or i32 %a, %b
  %abc = or i32 %ab, %c
  %r = or i32 %abc, %d
  ret i32 %r
}

; Factoring the constant out would undo mul-distributes.
define i32 @constant_is_not_factored(i32 %x) {
  %next = add i32 %x, 1
  %scaled = mul i32 %next, 3
  ret i32 %scaled
}

define i32 @multiple_less_its_factor(i32 %x) {
  %scaled = mul i32 %x, 3
  %rest = sub i32 3, %scaled
  ret i32 %rest
}
