; Right rewrites. The line above each says why the proof does not cover undef, if it does not.
declare void @use(i32)
declare i32 @pure(i32) memory(none) nounwind willreturn

; EXPECT: covers undef
define i64 @src_and_plus_or(i64 %x, i64 %y) {
  %a = and i64 %x, %y
  %o = or i64 %x, %y
  %r = add i64 %a, %o
  ret i64 %r
}
define i64 @tgt_and_plus_or(i64 %x, i64 %y) {
  %r = add i64 %x, %y
  ret i64 %r
}

; EXPECT: covers undef
define i32 @src_factor(i32 %x, i32 %y) {
  %m = mul i32 %x, %y
  %r = add i32 %m, %x
  ret i32 %r
}
define i32 @tgt_factor(i32 %x, i32 %y) {
  %s = add i32 %y, 1
  %r = mul i32 %s, %x
  ret i32 %r
}

; EXPECT: covers undef
define i32 @src_remainder(i32 %x, i32 %y) {
  %q = sdiv i32 %x, %y
  %m = mul i32 %q, %y
  %r = sub i32 %x, %m
  ret i32 %r
}
define i32 @tgt_remainder(i32 %x, i32 %y) {
  %r = srem i32 %x, %y
  ret i32 %r
}

; EXPECT: covers undef
define i32 @src_equal_operands(i32 %x, i32 %y) {
  %n = xor i32 %x, -1
  %m = and i32 %n, %y
  %a = add i32 %m, %x
  %r = udiv i32 %a, 1000
  ret i32 %r
}
define i32 @tgt_equal_operands(i32 %x, i32 %y) {
  %a = or i32 %x, %y
  %r = udiv i32 %a, 1000
  ret i32 %r
}

; EXPECT: uses %x more than once
define i32 @src_double(i32 %x, i32 %y) {
  %r = mul i32 %x, 2
  ret i32 %r
}
define i32 @tgt_double(i32 %x, i32 %y) {
  %r = add i32 %x, %x
  ret i32 %r
}

; EXPECT: covers undef
define i32 @src_double_defined(i32 noundef %x) {
  %r = mul i32 %x, 2
  ret i32 %r
}
define i32 @tgt_double_defined(i32 noundef %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

; EXPECT: covers undef
define i1 @src_successor(i32 %x, i32 %y) {
  %a = add nsw i32 %x, 1
  %r = icmp sgt i32 %a, %x
  ret i1 %r
}
define i1 @tgt_successor(i32 %x, i32 %y) {
  ret i1 true
}

; EXPECT: covers undef
define i32 @src_push_freeze(i32 %x, i32 %y) {
  %a = add nsw i32 %x, 5
  %r = freeze i32 %a
  ret i32 %r
}
define i32 @tgt_push_freeze(i32 %x, i32 %y) {
  %f = freeze i32 %x
  %r = add i32 %f, 5
  ret i32 %r
}

; EXPECT: covers undef
define <4 x i32> @src_push_freeze_lanes(<4 x i32> %x) {
  %a = shl nuw <4 x i32> %x, splat (i32 1)
  %r = freeze <4 x i32> %a
  ret <4 x i32> %r
}
define <4 x i32> @tgt_push_freeze_lanes(<4 x i32> %x) {
  %f = freeze <4 x i32> %x
  %r = shl <4 x i32> %f, splat (i32 1)
  ret <4 x i32> %r
}

; EXPECT: covers undef
define i32 @src_pick_undef(i32 %x, i32 %y) {
  %r = or i32 %x, undef
  ret i32 %r
}
define i32 @tgt_pick_undef(i32 %x, i32 %y) {
  ret i32 -1
}

; EXPECT: covers undef
define i1 @src_range(i32 range(i32 -3, 9) %x) {
  %r = icmp slt i32 %x, 9
  ret i1 %r
}
define i1 @tgt_range(i32 range(i32 -3, 9) %x) {
  ret i1 true
}

; EXPECT: covers undef
define i32 @src_assume(i32 %x, i32 %y) {
  %c = icmp ult i32 %x, 16
  call void @llvm.assume(i1 %c)
  %r = and i32 %x, 15
  ret i32 %r
}
define i32 @tgt_assume(i32 %x, i32 %y) {
  ret i32 %x
}

; EXPECT: covers undef
define i32 @src_diamond(i32 %x, i32 %y) {
entry:
  %c = icmp slt i32 %x, %y
  br i1 %c, label %less, label %done
less:
  br label %done
done:
  %r = phi i32 [ %y, %entry ], [ %x, %less ]
  ret i32 %r
}
define i32 @tgt_diamond(i32 %x, i32 %y) {
  %r = call i32 @llvm.smin.i32(i32 %y, i32 %x)
  ret i32 %r
}

; EXPECT: covers undef
define i1 @src_switch(i32 %x, i32 %y) {
  switch i32 %x, label %no [ i32 1, label %yes  i32 2, label %yes ]
yes:
  ret i1 true
no:
  ret i1 false
}
define i1 @tgt_switch(i32 %x, i32 %y) {
  %d = add i32 %x, -1
  %r = icmp ult i32 %d, 2
  ret i1 %r
}

; EXPECT: uses %x more than once
define {i32, i1} @src_overflow_pair(i32 %x, i32 %y) {
  %r = call {i32, i1} @llvm.usub.with.overflow.i32(i32 %x, i32 %y)
  ret {i32, i1} %r
}
define {i32, i1} @tgt_overflow_pair(i32 %x, i32 %y) {
  %d = sub i32 %x, %y
  %o = icmp ult i32 %x, %y
  %p = insertvalue {i32, i1} poison, i32 %d, 0
  %r = insertvalue {i32, i1} %p, i1 %o, 1
  ret {i32, i1} %r
}

; EXPECT: covers undef
define i32 @src_byte_swap(<4 x i8> %x) {
  %s = shufflevector <4 x i8> %x, <4 x i8> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %r = bitcast <4 x i8> %s to i32
  ret i32 %r
}
define i32 @tgt_byte_swap(<4 x i8> %x) {
  %w = bitcast <4 x i8> %x to i32
  %r = call i32 @llvm.bswap.i32(i32 %w)
  ret i32 %r
}

; EXPECT: covers undef
define i1 @src_any_lane(<8 x i1> %x) {
  %r = call i1 @llvm.vector.reduce.or.v8i1(<8 x i1> %x)
  ret i1 %r
}
define i1 @tgt_any_lane(<8 x i1> %x) {
  %w = bitcast <8 x i1> %x to i8
  %r = icmp ne i8 %w, 0
  ret i1 %r
}

; EXPECT: covers undef
define i32 @src_same_lane(<4 x i32> %v, i32 %x, i8 %i) {
  %w = insertelement <4 x i32> %v, i32 %x, i8 %i
  %r = extractelement <4 x i32> %w, i8 %i
  ret i32 %r
}
define i32 @tgt_same_lane(<4 x i32> %v, i32 %x, i8 %i) {
  ret i32 %x
}

; EXPECT: covers undef
define void @src_sink_call(i1 %c, i32 %x, i32 %y) {
  br i1 %c, label %a, label %b
a:
  call void @use(i32 %x)
  ret void
b:
  call void @use(i32 %y)
  ret void
}
define void @tgt_sink_call(i1 %c, i32 %x, i32 %y) {
  %s = select i1 %c, i32 %x, i32 %y
  call void @use(i32 %s)
  ret void
}

; EXPECT: covers undef
define i32 @src_merge_pure_calls(i32 %x, i32 %y) {
  %a = call i32 @pure(i32 %x)
  %b = call i32 @pure(i32 %x)
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt_merge_pure_calls(i32 %x, i32 %y) {
  ret i32 0
}
