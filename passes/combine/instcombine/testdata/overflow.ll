; RUN: optplay -passes=instcombine

define { i32, i1 } @minus_constant(i32 %x) {
  %pair = call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %x, i32 12)
  ret { i32, i1 } %pair
}

define i1 @size_overflows(i8 %count, i8 %size) {
  %total = mul i8 %count, %size
  %back = udiv i8 %total, %count
  %r = icmp ne i8 %back, %size
  ret i1 %r
}

define i1 @product_is_wide(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %product = mul i32 %a, %b
  %r = icmp ugt i32 %product, 255
  ret i1 %r
}

define i1 @sum_is_wide(i16 %x, i16 %y) {
  %a = sext i16 %x to i32
  %b = sext i16 %y to i32
  %sum = add i32 %a, %b
  %moved = add i32 %sum, 32768
  %r = icmp ugt i32 %moved, 65535
  ret i1 %r
}

define i1 @carry(i32 %x, i32 %y, ptr %out) {
  %pair = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %x, i32 %y)
  %bit = extractvalue { i32, i1 } %pair, 1
  store i1 %bit, ptr %out
  %sum = extractvalue { i32, i1 } %pair, 0
  %r = icmp ult i32 %sum, %x
  ret i1 %r
}

define i1 @too_many(i16 %count) {
  %pair = call { i16, i1 } @llvm.umul.with.overflow.i16(i16 %count, i16 24)
  %size = extractvalue { i16, i1 } %pair, 0
  %wrapped = extractvalue { i16, i1 } %pair, 1
  %large = icmp ugt i16 %size, 5000
  %r = or i1 %wrapped, %large
  ret i1 %r
}

define i32 @saturated(i32 %x, i32 %y) {
  %pair = call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %x, i32 %y)
  %wrapped = extractvalue { i32, i1 } %pair, 1
  %difference = extractvalue { i32, i1 } %pair, 0
  %negative = icmp slt i32 %x, 0
  %limit = select i1 %negative, i32 -2147483648, i32 2147483647
  %r = select i1 %wrapped, i32 %limit, i32 %difference
  ret i32 %r
}
