; RUN: optplay -passes=aggressive-instcombine
; An expression that only a truncation looks at is computed in a narrower type.
target datalayout = "n8:16:32:64"

declare void @use(i32)

define i16 @average(i8 %a, i8 %b) {
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %sum = add nuw i32 %x, %y
  %half = lshr i32 %sum, 1
  %r = trunc i32 %half to i16
  ret i16 %r
}

define i8 @carry_needs_a_ninth_bit(i8 %a, i8 %b) {
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %sum = add i32 %x, %y
  %half = lshr i32 %sum, 1
  %r = trunc i32 %half to i8
  ret i8 %r
}

define i8 @signed_quotient_of_unknown_size(i8 %a, i8 %b) {
  %x = sext i8 %a to i32
  %y = sext i8 %b to i32
  %q = udiv i32 %x, %y
  %r = trunc i32 %q to i8
  ret i8 %r
}

define i16 @shared_extension(i16 %a) {
  %x = sext i16 %a to i32
  call void @use(i32 %x)
  %shifted = ashr exact i32 %x, 3
  %r = trunc i32 %shifted to i16
  ret i16 %r
}

define i16 @shared_product(i16 %a) {
  %x = zext i16 %a to i32
  %square = mul i32 %x, %x
  call void @use(i32 %square)
  %r = trunc i32 %square to i16
  ret i16 %r
}

define i16 @round_a_loop(i8 %a, i32 %n) {
entry:
  %x = zext i8 %a to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 70001, %entry ], [ %mixed, %loop ]
  %scaled = mul i32 %hash, 33
  %mixed = xor i32 %scaled, %x
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %r = trunc i32 %mixed to i16
  ret i16 %r
}

define <2 x i8> @lanes(<2 x i8> %v, i8 %a, i1 %c) {
  %wide = zext <2 x i8> %v to <2 x i32>
  %x = zext i8 %a to i32
  %first = extractelement <2 x i32> %wide, i32 0
  %chosen = select i1 %c, i32 %first, i32 %x
  %both = insertelement <2 x i32> %wide, i32 %chosen, i32 1
  %r = trunc <2 x i32> %both to <2 x i8>
  ret <2 x i8> %r
}
