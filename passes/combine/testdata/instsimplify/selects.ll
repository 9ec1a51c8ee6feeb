; RUN: optplay -passes=instsimplify
; A select may hide poison, so what replaces it must not show any.

define i8 @special_case(i8 %x, i8 %y) {
  %c = icmp eq i8 %x, 0
  %a = add i8 %y, %x
  %r = select i1 %c, i8 %y, i8 %a
  ret i8 %r
}

define i8 @general_case_is_poison(i8 %x) {
  %c = icmp eq i8 %x, 127
  %a = add nsw i8 %x, 1
  %r = select i1 %c, i8 -128, i8 %a
  ret i8 %r
}

define i8 @other_factor_may_be_poison(i8 %x, i8 %y) {
  %c = icmp eq i8 %x, 0
  %a = mul i8 %x, %y
  %r = select i1 %c, i8 0, i8 %a
  ret i8 %r
}

define ptr @equal_pointers_may_differ(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}

define float @equal_zeros_may_differ(float %x) {
  %c = fcmp oeq float %x, 0.0
  %r = select i1 %c, float 0.0, float %x
  ret float %r
}

define float @equal_floats(float %x) {
  %c = fcmp oeq float %x, 2.0
  %r = select i1 %c, float 2.0, float %x
  ret float %r
}

define i8 @bit_test(i8 %x) {
  %c = icmp slt i8 %x, 0
  %a = and i8 %x, 127
  %r = select i1 %c, i8 %a, i8 %x
  ret i8 %r
}

define i8 @disjoint_would_be_poison(i8 %x) {
  %bit = and i8 %x, 4
  %c = icmp eq i8 %bit, 0
  %a = or disjoint i8 %x, 4
  %r = select i1 %c, i8 %a, i8 %x
  ret i8 %r
}

define i8 @undef_is_not_poison(i1 %c, i8 %x) {
  %r = select i1 %c, i8 undef, i8 %x
  ret i8 %r
}

define i8 @undef_and_defined(i1 %c, i8 noundef %x) {
  %r = select i1 %c, i8 undef, i8 %x
  ret i8 %r
}

define <2 x i8> @lanes(i1 %c) {
  %r = select i1 %c, <2 x i8> <i8 1, i8 poison>, <2 x i8> <i8 poison, i8 2>
  ret <2 x i8> %r
}
