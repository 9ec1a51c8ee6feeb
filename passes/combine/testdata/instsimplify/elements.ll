; RUN: optplay -passes=instsimplify
; Vectors and aggregates.

define i8 @member({ i8, i8 } %s, i8 %x, i8 %y) {
  %a = insertvalue { i8, i8 } %s, i8 %x, 0
  %b = insertvalue { i8, i8 } %a, i8 %y, 1
  %r = extractvalue { i8, i8 } %b, 0
  ret i8 %r
}

define { i8, i8 } @put_back({ i8, i8 } %s) {
  %a = extractvalue { i8, i8 } %s, 1
  %r = insertvalue { i8, i8 } %s, i8 %a, 1
  ret { i8, i8 } %r
}

define i8 @lane(<2 x i8> %v, i8 %x) {
  %a = insertelement <2 x i8> %v, i8 %x, i32 1
  %b = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %r = extractelement <2 x i8> %b, i32 0
  ret i8 %r
}

define i8 @outside(<2 x i8> %v) {
  %r = extractelement <2 x i8> %v, i32 2
  ret i8 %r
}

define <2 x i8> @swapped_twice(<2 x i8> %v) {
  %a = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %r = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i8> %r
}

define <2 x i8> @constant_lanes(<2 x i8> %v) {
  %r = shufflevector <2 x i8> %v, <2 x i8> <i8 5, i8 6>, <2 x i32> <i32 3, i32 2>
  ret <2 x i8> %r
}

define <2 x i8> @lane_may_be_poison(<2 x i8> %v) {
  %r = insertelement <2 x i8> %v, i8 undef, i32 0
  ret <2 x i8> %r
}
