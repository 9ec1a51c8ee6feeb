; RUN: optplay -passes=instcombine

define i8 @lane_of_shuffle(<2 x i8> %a, <2 x i8> %b) {
  %mixed = shufflevector <2 x i8> %a, <2 x i8> %b, <2 x i32> <i32 3, i32 0>
  %r = extractelement <2 x i8> %mixed, i32 0
  ret i8 %r
}

define i8 @lane_of_sum(<2 x i8> %a) {
  %sum = add nsw <2 x i8> %a, <i8 3, i8 5>
  %r = extractelement <2 x i8> %sum, i64 1
  ret i8 %r
}

define <2 x i8> @overwritten(<2 x i8> %a, i8 %x, i8 %y) {
  %first = insertelement <2 x i8> %a, i8 %x, i64 1
  %r = insertelement <2 x i8> %first, i8 %y, i64 1
  ret <2 x i8> %r
}

define <2 x i8> @shuffled_alike(<2 x i8> %a, <2 x i8> %b) {
  %x = shufflevector <2 x i8> %a, <2 x i8> %b, <2 x i32> <i32 1, i32 0>
  %y = shufflevector <2 x i8> %a, <2 x i8> %b, <2 x i32> <i32 3, i32 2>
  %r = sub <2 x i8> %x, %y
  ret <2 x i8> %r
}

define <2 x i8> @other_lane_may_be_zero(<2 x i8> %a, <2 x i8> %b) {
  %x = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 1, i32 1>
  %y = shufflevector <2 x i8> %b, <2 x i8> poison, <2 x i32> <i32 1, i32 1>
  %r = udiv <2 x i8> %x, %y
  ret <2 x i8> %r
}
