; RUN: optplay -passes=instcombine

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @use(i32)

define i8 @narrow(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = sext i8 %y to i32
  %sum = add i32 %a, %b
  %square = mul i32 %sum, %sum
  %r = trunc i32 %square to i8
  ret i8 %r
}

define i8 @high_bits_are_shifted_in(i32 %x) {
  %s = lshr i32 %x, 3
  %r = trunc i32 %s to i8
  ret i8 %r
}

define i32 @undemanded_bits(i32 %x) {
  %set = or i32 %x, 256
  %sum = add nsw i32 %set, 513
  %r = and i32 %sum, 255
  ret i32 %r
}

define i64 @flags_are_inferred(i8 %x) {
  %a = zext i8 %x to i32
  %b = add i32 %a, 5
  call void @use(i32 %b)
  %r = sext i32 %b to i64
  ret i64 %r
}

define i1 @quotient_in_range(i32 %x) {
  %q = sdiv i32 %x, 10
  %r = icmp eq i32 %q, 0
  ret i1 %r
}

define i1 @only_one_value_is_left(i32 %x) {
entry:
  %small = icmp ult i32 %x, 10
  br i1 %small, label %yes, label %no
yes:
  %r = icmp ugt i32 %x, 8
  ret i1 %r
no:
  ret i1 false
}

define i32 @maximum(i32 %x, i32 %y) {
  %c = icmp sge i32 %x, %y
  %r = select i1 %c, i32 %x, i32 %y
  ret i32 %r
}

define i1 @second_condition_may_be_poison(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

define i1 @borrow(i32 %x, i32 %y) {
  %pair = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %x, i32 %y)
  %r = extractvalue { i32, i1 } %pair, 1
  ret i1 %r
}

define i32 @freeze_moves_up(i32 %x) {
  %a = add nsw i32 %x, 1
  %r = freeze i32 %a
  ret i32 %r
}
