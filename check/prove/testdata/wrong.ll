; Wrong rewrites. The line above each says what its target does.
declare void @use(i32)
declare void @other(i32)
declare i32 @next()
declare i32 @pure(i32) memory(none) nounwind willreturn

; EXPECT: returns another value
define i1 @src_mask(i32 %x, i32 %y) {
  %m = and i32 %x, 255
  %r = icmp eq i32 %m, 65
  ret i1 %r
}
define i1 @tgt_mask(i32 %x, i32 %y) {
  %r = icmp eq i32 %x, 65
  ret i1 %r
}

; EXPECT: returns another value
define i1 @src_halve(i8 %x) {
  %m = mul i8 %x, 2
  %r = icmp eq i8 %m, 20
  ret i1 %r
}
define i1 @tgt_halve(i8 %x) {
  %r = icmp eq i8 %x, 10
  ret i1 %r
}

; EXPECT: returns another value
define i64 @src_needle(i64 %x) {
  %c = icmp eq i64 %x, 81985529216486895
  %r = select i1 %c, i64 0, i64 %x
  ret i64 %r
}
define i64 @tgt_needle(i64 %x) {
  ret i64 %x
}

; EXPECT: returns another value
define i1 @src_hashed_needle(i64 %x) {
  %h = mul i64 %x, -7046029254386353131
  %r = icmp eq i64 %h, 1234567890123456789
  ret i1 %r
}
define i1 @tgt_hashed_needle(i64 %x) {
  ret i1 false
}

; EXPECT: returns another value
define i1 @src_mixed_needle(i64 %x) {
  %s = lshr i64 %x, 29
  %m = xor i64 %x, %s
  %a = add i64 %m, 99194853094755497
  %r = icmp ne i64 %a, 7
  ret i1 %r
}
define i1 @tgt_mixed_needle(i64 %x) {
  ret i1 true
}

; EXPECT: returns another value
define i1 @src_abs_sign(i64 %x) {
  %a = call i64 @llvm.abs.i64(i64 %x, i1 false)
  %r = icmp sge i64 %a, 0
  ret i1 %r
}
define i1 @tgt_abs_sign(i64 %x) {
  ret i1 true
}

; EXPECT: returns another value
define i1 @src_successor(i64 %x) {
  %a = add i64 %x, 1
  %r = icmp sgt i64 %a, %x
  ret i1 %r
}
define i1 @tgt_successor(i64 %x) {
  ret i1 true
}

; EXPECT: returns another value
define i32 @src_signed_shift(i32 %x, i32 %y) {
  %r = sdiv i32 %x, 8
  ret i32 %r
}
define i32 @tgt_signed_shift(i32 %x, i32 %y) {
  %r = ashr i32 %x, 3
  ret i32 %r
}

; EXPECT: returns another value
define i64 @src_signed_remainder(i64 %x) {
  %r = srem i64 %x, 16
  ret i64 %r
}
define i64 @tgt_signed_remainder(i64 %x) {
  %r = and i64 %x, 15
  ret i64 %r
}

; EXPECT: returns another value
define i32 @src_cancel(i32 %x, i32 %y) {
  %m = mul i32 %x, %y
  %r = udiv i32 %m, %y
  ret i32 %r
}
define i32 @tgt_cancel(i32 %x, i32 %y) {
  ret i32 %x
}

; EXPECT: returns another value
define i32 @src_reciprocal(i32 %x, i32 %y) {
  %r = udiv i32 %x, 7
  ret i32 %r
}
define i32 @tgt_reciprocal(i32 %x, i32 %y) {
  %w = zext i32 %x to i64
  %m = mul i64 %w, 613566757
  %s = lshr i64 %m, 32
  %r = trunc i64 %s to i32
  ret i32 %r
}

; EXPECT: returns another value
define i32 @src_average(i32 %x, i32 %y) {
  %b = and i32 %x, %y
  %d = xor i32 %x, %y
  %h = lshr i32 %d, 1
  %r = add i32 %b, %h
  ret i32 %r
}
define i32 @tgt_average(i32 %x, i32 %y) {
  %s = add i32 %x, %y
  %r = lshr i32 %s, 1
  ret i32 %r
}

; EXPECT: returns another value
define i1 @src_wide(i129 %x) {
  %t = trunc i129 %x to i128
  %r = icmp eq i128 %t, 0
  ret i1 %r
}
define i1 @tgt_wide(i129 %x) {
  %r = icmp eq i129 %x, 0
  ret i1 %r
}

; EXPECT: returns another value
define i1 @src_overflow_bit(i32 %x, i32 %y) {
  %p = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %x, i32 %y)
  %r = extractvalue {i32, i1} %p, 1
  ret i1 %r
}
define i1 @tgt_overflow_bit(i32 %x, i32 %y) {
  %s = add i32 %x, %y
  %r = icmp ule i32 %s, %x
  ret i1 %r
}

; EXPECT: returns poison
define i32 @src_new_nsw(i32 %x, i32 %y) {
  %n = sub i32 0, %y
  %r = add nsw i32 %x, %n
  ret i32 %r
}
define i32 @tgt_new_nsw(i32 %x, i32 %y) {
  %r = sub nsw i32 %x, %y
  ret i32 %r
}

; EXPECT: returns poison
define i32 @src_regroup(i32 %x, i32 %y, i32 %z) {
  %a = add nsw i32 %x, %y
  %r = add nsw i32 %a, %z
  ret i32 %r
}
define i32 @tgt_regroup(i32 %x, i32 %y, i32 %z) {
  %a = add nsw i32 %y, %z
  %r = add nsw i32 %x, %a
  ret i32 %r
}

; EXPECT: returns poison
define i1 @src_select_to_or(i1 %x, i1 %y) {
  %r = select i1 %x, i1 true, i1 %y
  ret i1 %r
}
define i1 @tgt_select_to_or(i1 %x, i1 %y) {
  %r = or i1 %x, %y
  ret i1 %r
}

; EXPECT: returns poison
define i32 @src_drop_freeze(i32 %x, i32 %y) {
  %r = freeze i32 %x
  ret i32 %r
}
define i32 @tgt_drop_freeze(i32 %x, i32 %y) {
  ret i32 %x
}

; EXPECT: returns another value
define i32 @src_split_freeze(i32 %x, i32 %y) {
  %f = freeze i32 %x
  %r = sub i32 %f, %f
  ret i32 %r
}
define i32 @tgt_split_freeze(i32 %x, i32 %y) {
  %f = freeze i32 %x
  %g = freeze i32 %x
  %r = sub i32 %f, %g
  ret i32 %r
}

; EXPECT: returns poison
define i32 @src_undef_to_poison(i32 %x, i32 %y) {
  %c = icmp eq i32 %y, 0
  %r = select i1 %c, i32 undef, i32 %x
  ret i32 %r
}
define i32 @tgt_undef_to_poison(i32 %x, i32 %y) {
  ret i32 %x
}

; EXPECT: returns poison
define i32 @src_rotate(i32 %x, i32 %y) {
  %r = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %y)
  ret i32 %r
}
define i32 @tgt_rotate(i32 %x, i32 %y) {
  %a = and i32 %y, 31
  %b = sub i32 32, %a
  %h = shl i32 %x, %a
  %l = lshr i32 %x, %b
  %r = or i32 %h, %l
  ret i32 %r
}

; EXPECT: returns poison
define i32 @src_narrow_range(i32 %x, i32 %y) {
  %r = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %r
}
define i32 @tgt_narrow_range(i32 %x, i32 %y) {
  %r = call range(i32 0, 32) i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %r
}

; EXPECT: returns another value
define <4 x i32> @src_one_lane(<4 x i32> %x) {
  %r = mul <4 x i32> %x, <i32 2, i32 4, i32 9, i32 16>
  ret <4 x i32> %r
}
define <4 x i32> @tgt_one_lane(<4 x i32> %x) {
  %r = shl <4 x i32> %x, <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i32> %r
}

; EXPECT: returns poison
define <4 x i32> @src_poison_lane(<4 x i32> %x) {
  %r = insertelement <4 x i32> %x, i32 0, i32 0
  ret <4 x i32> %r
}
define <4 x i32> @tgt_poison_lane(<4 x i32> %x) {
  %r = shufflevector <4 x i32> %x, <4 x i32> zeroinitializer, <4 x i32> <i32 4, i32 1, i32 poison, i32 3>
  ret <4 x i32> %r
}

; EXPECT: returns poison
define i32 @src_lane_through_cast(<2 x i32> %x) {
  %r = extractelement <2 x i32> %x, i32 0
  ret i32 %r
}
define i32 @tgt_lane_through_cast(<2 x i32> %x) {
  %w = bitcast <2 x i32> %x to i64
  %r = trunc i64 %w to i32
  ret i32 %r
}

; EXPECT: has undefined behaviour
define i32 @src_hoist_division(i32 %x, i32 %y) {
entry:
  %z = icmp eq i32 %y, 0
  br i1 %z, label %done, label %divide
divide:
  %q = udiv i32 %x, %y
  br label %done
done:
  %r = phi i32 [ 0, %entry ], [ %q, %divide ]
  ret i32 %r
}
define i32 @tgt_hoist_division(i32 %x, i32 %y) {
  %z = icmp eq i32 %y, 0
  %q = udiv i32 %x, %y
  %r = select i1 %z, i32 0, i32 %q
  ret i32 %r
}

; EXPECT: has undefined behaviour
define i32 @src_branch_on_poison(i1 %c) {
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}
define i32 @tgt_branch_on_poison(i1 %c) {
  br i1 %c, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}

; EXPECT: has undefined behaviour
define i32 @src_new_noundef(i32 %x, i32 %y) {
  %r = add nuw i32 %x, 1
  ret i32 %r
}
define noundef i32 @tgt_new_noundef(i32 %x, i32 %y) {
  %r = add nuw i32 %x, 1
  ret i32 %r
}

; EXPECT: returns another value
define i1 @src_switch_gap(i32 %x, i32 %y) {
  switch i32 %x, label %no [ i32 1, label %yes  i32 2, label %yes  i32 4, label %yes ]
yes:
  ret i1 true
no:
  ret i1 false
}
define i1 @tgt_switch_gap(i32 %x, i32 %y) {
  %d = add i32 %x, -1
  %r = icmp ult i32 %d, 4
  ret i1 %r
}

; EXPECT: has undefined behaviour
define i32 @src_assume_too_much(i32 %x, i32 %y) {
  %c = icmp ule i32 %x, 100
  call void @llvm.assume(i1 %c)
  ret i32 %x
}
define i32 @tgt_assume_too_much(i32 %x, i32 %y) {
  %c = icmp ult i32 %x, 100
  call void @llvm.assume(i1 %c)
  ret i32 %x
}

; EXPECT: makes other calls
define i32 @src_argument(i32 %x, i32 %y) {
  %a = add i32 %x, %y
  call void @use(i32 %a)
  ret i32 %a
}
define i32 @tgt_argument(i32 %x, i32 %y) {
  %a = add i32 %x, %y
  %o = or i32 %x, %y
  call void @use(i32 %o)
  ret i32 %a
}

; EXPECT: makes other calls
define i32 @src_reorder_calls(i32 %x, i32 %y) {
  call void @use(i32 %x)
  call void @other(i32 %x)
  ret i32 0
}
define i32 @tgt_reorder_calls(i32 %x, i32 %y) {
  call void @other(i32 %x)
  call void @use(i32 %x)
  ret i32 0
}

; EXPECT: makes other calls
define i32 @src_merge_calls(i32 %x, i32 %y) {
  %a = call i32 @next()
  %b = call i32 @next()
  ret i32 %a
}
define i32 @tgt_merge_calls(i32 %x, i32 %y) {
  %a = call i32 @next()
  ret i32 %a
}

; EXPECT: returns another value
define i32 @src_other_answer(i32 %x, i32 %y) {
  %a = call i32 @next()
  %b = call i32 @next()
  ret i32 %a
}
define i32 @tgt_other_answer(i32 %x, i32 %y) {
  %a = call i32 @next()
  %b = call i32 @next()
  ret i32 %b
}

; EXPECT: has undefined behaviour
define i32 @src_divide_before_call(i32 %x, i32 %y) {
  call void @use(i32 %y)
  %r = udiv i32 %x, %y
  ret i32 %r
}
define i32 @tgt_divide_before_call(i32 %x, i32 %y) {
  %r = udiv i32 %x, %y
  call void @use(i32 %y)
  ret i32 %r
}

; EXPECT: returns another value
define i32 @src_pure_argument(i32 %x, i32 %y) {
  %a = call i32 @pure(i32 %x)
  %b = call i32 @pure(i32 %y)
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt_pure_argument(i32 %x, i32 %y) {
  ret i32 0
}

; EXPECT: returns poison
define i32 @src_range_of_call(i32 %x, i32 %y) {
  %a = call i32 @next()
  ret i32 %a
}
define i32 @tgt_range_of_call(i32 %x, i32 %y) {
  %a = call i32 @next(), !range !{i32 0, i32 5, i32 6, i32 -1}
  ret i32 %a
}
