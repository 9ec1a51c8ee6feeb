; RUN: optplay -passes=instsimplify
; Comparisons, and the logic that joins them.

define i1 @by_range(i8 %x) {
  %a = lshr i8 %x, 4
  %r = icmp ult i8 %a, 16
  ret i1 %r
}

define <2 x i1> @by_lane(<2 x i8> %x) {
  %a = zext <2 x i8> %x to <2 x i16>
  %r = icmp slt <2 x i16> %a, <i16 300, i16 -1>
  ret <2 x i1> %r
}

define i1 @sign_of_extension(i1 %c) {
  %a = zext i1 %c to i8
  %b = sext i8 %a to i32
  %r = icmp ugt i32 %b, 1000
  ret i1 %r
}

define i1 @shared_term(i8 %x) {
  %a = add nsw i8 %x, 1
  %r = icmp sgt i8 %a, %x
  ret i1 %r
}

define i1 @sum_may_wrap(i8 %x) {
  %a = add i8 %x, 1
  %r = icmp sgt i8 %a, %x
  ret i1 %r
}

define i1 @grown_and_shrunk(i8 %x, i8 %y) {
  %a = or i8 %x, %y
  %b = lshr i8 %x, %y
  %r = icmp uge i8 %a, %b
  ret i1 %r
}

define i1 @maximum(i8 %x, i8 %y) {
  %c = icmp sgt i8 %x, %y
  %m = select i1 %c, i8 %x, i8 %y
  %r = icmp sge i8 %m, %x
  ret i1 %r
}

define i1 @assumed(i8 %x, i8 %y) {
  %c = icmp ult i8 %x, %y
  call void @llvm.assume(i1 %c)
  %r = icmp ule i8 %x, %y
  ret i1 %r
}

define i1 @implied(i8 %x) {
  %a = icmp ult i8 %x, 4
  %b = icmp ult i8 %x, 9
  %r = and i1 %b, %a
  ret i1 %r
}

define i1 @under_equality(i8 %x, i8 %y) {
  %a = icmp eq i8 %x, -1
  %b = icmp ult i8 %x, %y
  %r = and i1 %a, %b
  ret i1 %r
}

define i1 @overflow(i8 %x, i8 %y) {
  %a = icmp ne i8 %x, 0
  %m = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %x, i8 %y)
  %b = extractvalue { i8, i1 } %m, 1
  %r = and i1 %a, %b
  ret i1 %r
}

define i1 @over_select(i1 %c) {
  %a = select i1 %c, i8 1, i8 2
  %r = icmp eq i8 %a, 1
  ret i1 %r
}

define i1 @over_phi(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %p = phi i8 [ 1, %entry ], [ 3, %then ]
  %r = icmp eq i8 %p, 2
  ret i1 %r
}

define i8 @by_branch(i8 %x, i8 %y) {
entry:
  %c = icmp eq i8 %x, %y
  br i1 %c, label %same, label %other
other:
  ret i8 1
same:
  %r = sub i8 %x, %y
  ret i8 %r
}

define i1 @successor_is_greater(i32 %x) {
  %next = add nsw i32 %x, 1
  %r = icmp sgt i32 %next, %x
  ret i1 %r
}

define i1 @same_shift_on_both_sides(i32 %x, i32 %n) {
  %next = add nsw i32 %x, 1
  %left = shl nsw i32 %next, %n
  %right = shl nsw i32 %x, %n
  %r = icmp sgt i32 %left, %right
  ret i1 %r
}

define i1 @bit_added_to_itself(i1 %x) {
  %r = add i1 %x, %x
  ret i1 %r
}

define i1 @sign_from_bits(i32 %x, i32 %y) {
  %low = and i32 %x, 255
  %some = and i32 %low, %y
  %r = icmp slt i32 %some, 0
  ret i1 %r
}
