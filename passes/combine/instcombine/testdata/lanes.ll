; RUN: optplay -passes=instcombine

define <4 x i32> @lanes_in_order(<4 x i32> %v, i32 %x, i32 %y) {
  %a = insertelement <4 x i32> %v, i32 %x, i64 3
  %r = insertelement <4 x i32> %a, i32 %y, i64 1
  ret <4 x i32> %r
}

define <4 x float> @cast_once(i32 %x) {
  %f = bitcast i32 %x to float
  %r = insertelement <4 x float> poison, float %f, i64 2
  ret <4 x float> %r
}

define <4 x i32> @gathered(<4 x i32> %v, <4 x i32> %w) {
  %x = extractelement <4 x i32> %w, i64 3
  %y = extractelement <4 x i32> %w, i64 0
  %a = insertelement <4 x i32> %v, i32 %x, i64 1
  %r = insertelement <4 x i32> %a, i32 %y, i64 2
  ret <4 x i32> %r
}

define <4 x i32> @gathered_from_shorter(<4 x i32> %v, <2 x i32> %w) {
  %x = extractelement <2 x i32> %w, i64 1
  %r = insertelement <4 x i32> %v, i32 %x, i64 2
  ret <4 x i32> %r
}

define <2 x i32> @half_is_read(<4 x i32> %v) {
  %a = mul <4 x i32> %v, <i32 3, i32 5, i32 7, i32 9>
  %r = shufflevector <4 x i32> %a, <4 x i32> poison, <2 x i32> <i32 3, i32 0>
  ret <2 x i32> %r
}

define <4 x i32> @two_constants(<4 x i32> %v) {
  %a = insertelement <4 x i32> %v, i32 7, i64 0
  %r = insertelement <4 x i32> %a, i32 9, i64 2
  ret <4 x i32> %r
}

define <2 x i32> @broadcast(i32 %x) {
  %a = insertelement <2 x i32> poison, i32 %x, i64 0
  %r = insertelement <2 x i32> %a, i32 %x, i64 1
  ret <2 x i32> %r
}

define <4 x i32> @broadcast_of_last(i32 %x) {
  %a = insertelement <4 x i32> poison, i32 %x, i64 3
  %r = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 3, i32 3, i32 3>
  ret <4 x i32> %r
}

define <4 x i32> @blended_constants(<4 x i32> %v) {
  %a = mul <4 x i32> %v, <i32 3, i32 5, i32 7, i32 9>
  %b = shl <4 x i32> %v, <i32 1, i32 2, i32 3, i32 4>
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  ret <4 x i32> %r
}

define <4 x i32> @blended_divisors(<4 x i32> %v) {
  %a = sdiv <4 x i32> %v, <i32 3, i32 5, i32 7, i32 9>
  %r = shufflevector <4 x i32> %a, <4 x i32> %v, <4 x i32> <i32 0, i32 5, i32 poison, i32 3>
  ret <4 x i32> %r
}

define <2 x i32> @low_halves(<2 x i64> %v) {
  %a = bitcast <2 x i64> %v to <4 x i32>
  %r = shufflevector <4 x i32> %a, <4 x i32> poison, <2 x i32> <i32 0, i32 2>
  ret <2 x i32> %r
}

define <4 x float> @negate_once(<4 x float> %v, <4 x float> %w) {
  %a = fneg <4 x float> %v
  %b = fneg <4 x float> %w
  %r = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  ret <4 x float> %r
}

define <4 x i32> @only_the_insert(<4 x i32> %v, <4 x i32> %w, i32 %x) {
  %a = insertelement <4 x i32> %w, i32 %x, i64 0
  %r = shufflevector <4 x i32> %v, <4 x i32> %a, <4 x i32> <i32 0, i32 1, i32 4, i32 3>
  ret <4 x i32> %r
}

define <2 x i32> @cut_short(<4 x i32> %v, <4 x i32> %w) {
  %a = shufflevector <4 x i32> %v, <4 x i32> %w, <4 x i32> <i32 7, i32 2, i32 5, i32 0>
  %r = shufflevector <4 x i32> %a, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
  ret <2 x i32> %r
}

define <2 x i32> @built_backwards(i32 %x, i32 %y) {
  %a = insertelement <2 x i32> poison, i32 %x, i64 0
  %b = insertelement <2 x i32> %a, i32 %y, i64 1
  %r = shufflevector <2 x i32> %b, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i32> %r
}

define <vscale x 4 x i32> @reversed(<vscale x 4 x i32> %v, <vscale x 4 x i32> %w) {
  %a = call <vscale x 4 x i32> @llvm.vector.reverse(<vscale x 4 x i32> %v)
  %b = call <vscale x 4 x i32> @llvm.vector.reverse(<vscale x 4 x i32> %w)
  %r = sub <vscale x 4 x i32> %a, %b
  ret <vscale x 4 x i32> %r
}

define <4 x i32> @joined(<2 x i32> %a, <2 x i32> %b, <2 x i32> %c, <2 x i32> %d) {
  %x = shufflevector <2 x i32> %a, <2 x i32> %b, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %y = shufflevector <2 x i32> %c, <2 x i32> %d, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %r = sub <4 x i32> %x, %y
  ret <4 x i32> %r
}

define <2 x i32> @constant_choice(<2 x i32> %v, <2 x i32> %w) {
  %r = select <2 x i1> <i1 true, i1 false>, <2 x i32> %v, <2 x i32> %w
  ret <2 x i32> %r
}

define <2 x i32> @upper_half(<4 x i32> %v) {
  %r = call <2 x i32> @llvm.vector.extract.v2i32.v4i32(<4 x i32> %v, i64 2)
  ret <2 x i32> %r
}

define i32 @sum_in_any_order(<4 x i32> %v) {
  %a = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 2, i32 0, i32 3, i32 1>
  %r = call i32 @llvm.vector.reduce.add(<4 x i32> %a)
  ret i32 %r
}

define i32 @count(<4 x i1> %v) {
  %a = zext <4 x i1> %v to <4 x i32>
  %r = call i32 @llvm.vector.reduce.add(<4 x i32> %a)
  ret i32 %r
}

define float @lane_as_float(<4 x i32> %v) {
  %a = extractelement <4 x i32> %v, i64 1
  %r = bitcast i32 %a to float
  ret float %r
}

define <4 x i32> @cast_and_back(<4 x i32> %v, <2 x i64> %w) {
  %a = bitcast <4 x i32> %v to <2 x i64>
  %b = xor <2 x i64> %a, %w
  %r = bitcast <2 x i64> %b to <4 x i32>
  ret <4 x i32> %r
}

define i32 @upper_bits(<2 x i32> %v) {
  %a = bitcast <2 x i32> %v to i64
  %b = lshr i64 %a, 32
  %r = trunc i64 %b to i32
  ret i32 %r
}

define i32 @first_lane(i64 %x) {
  %a = bitcast i64 %x to <2 x i32>
  %r = extractelement <2 x i32> %a, i64 0
  ret i32 %r
}

define i32 @two_lanes_read(<4 x i32> %v) {
  %a = mul <4 x i32> %v, <i32 3, i32 5, i32 7, i32 9>
  %x = extractelement <4 x i32> %a, i64 0
  %y = extractelement <4 x i32> %a, i64 2
  %r = sub i32 %x, %y
  ret i32 %r
}

define i32 @middle_as_integer(<8 x i16> %v) {
  %a = shufflevector <8 x i16> %v, <8 x i16> poison, <2 x i32> <i32 4, i32 5>
  %r = bitcast <2 x i16> %a to i32
  ret i32 %r
}

define i1 @all_less(<4 x i32> %v, <4 x i32> %w) {
  %a = icmp slt <4 x i32> %v, %w
  %b = bitcast <4 x i1> %a to i4
  %r = icmp eq i4 %b, -1
  ret i1 %r
}

define <2 x i32> @one_lane_cut(i64 %x) {
  %a = insertelement <2 x i64> poison, i64 %x, i64 1
  %r = trunc <2 x i64> %a to <2 x i32>
  ret <2 x i32> %r
}

define <4 x i32> @inactive_lanes(ptr %p, <4 x i1> %m, <4 x i32> %v) {
  %a = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> %m, <4 x i32> poison)
  %r = select <4 x i1> %m, <4 x i32> %a, <4 x i32> %v
  ret <4 x i32> %r
}

define <4 x i32> @all_lanes_loaded(ptr %p, <4 x i32> %v) {
  %r = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> splat (i1 true), <4 x i32> %v)
  ret <4 x i32> %r
}
