; RUN: optplay -passes=instcombine
target datalayout = "n8:16:32:64"

define i64 @two_extensions(i8 %x) {
  %middle = sext i8 %x to i16
  %r = sext i16 %middle to i64
  ret i64 %r
}

define i32 @extend_choice(i1 %c) {
  %size = select i1 %c, i8 12, i8 40
  %r = zext i8 %size to i32
  ret i32 %r
}

define i16 @low_address_bits(ptr %p) {
  %r = ptrtoint ptr %p to i16
  ret i16 %r
}

define i64 @address_past(i64 %address, i64 %n) {
  %p = inttoptr i64 %address to ptr
  %past = getelementptr i8, ptr %p, i64 %n
  %r = ptrtoint ptr %past to i64
  ret i64 %r
}

define i32 @flag_as_number(i32 %flags) {
  %bit = and i32 %flags, 16
  %set = icmp ne i32 %bit, 0
  %r = zext i1 %set to i32
  ret i32 %r
}

define i64 @narrow_and_back(i64 %x, i64 %y) {
  %a = trunc i64 %x to i32
  %b = trunc i64 %y to i32
  %product = mul i32 %a, %b
  %r = zext i32 %product to i64
  ret i64 %r
}

define i32 @extend_half(i8 %x) {
  %half = lshr i8 %x, 1
  %r = zext i8 %half to i32
  ret i32 %r
}
