; RUN: optplay -passes=instcombine

define i1 @smaller_is_small(i32 %x) {
  %m = call i32 @llvm.smin.i32(i32 %x, i32 90)
  %r = icmp slt i32 %m, 30
  ret i1 %r
}

define i1 @both_flags(i1 %a, i1 %b) {
  %x = select i1 %a, i32 4, i32 0
  %y = select i1 %b, i32 32, i32 0
  %flags = or i32 %x, %y
  %r = icmp eq i32 %flags, 36
  ret i1 %r
}

define i1 @same_default(i1 %c, i32 %x, i32 %y, i32 %default) {
  %a = select i1 %c, i32 %x, i32 %default
  %b = select i1 %c, i32 %y, i32 %default
  %r = icmp ult i32 %a, %b
  ret i1 %r
}

define i1 @same_tag(i1 %c, i32 %x, i32 %y) {
  %from_x = add i32 %x, -7
  %tag = select i1 %c, i32 %from_x, i32 2
  %from_y = add i32 %y, -7
  %r = icmp eq i32 %tag, %from_y
  ret i1 %r
}

define i32 @constant_edge(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %given, label %join
given:
  br label %join
join:
  %w = phi i32 [ %x, %given ], [ 80, %entry ]
  %h = phi i32 [ %y, %given ], [ 25, %entry ]
  %area = mul i32 %w, %h
  ret i32 %area
}

define i32 @frozen_undef(i32 %x) {
  %any = freeze i32 undef
  %r = or i32 %x, %any
  ret i32 %r
}

define i32 @frozen_counter(i32 %start, i32 noundef %end) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %fixed = freeze i32 %i
  %next = add nsw i32 %i, 1
  %done = icmp eq i32 %fixed, %end
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}

define i1 @one_half_decides(i32 %x, i1 %c) {
  %small = icmp ult i32 %x, 10
  %large = icmp ugt i32 %x, 50
  %either = or i1 %large, %c
  %r = and i1 %either, %small
  ret i1 %r
}

define i1 @inverted_test(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  %r = xor i1 %less, true
  ret i1 %r
}

define i32 @either_order(i1 %c, i32 %x, i32 %y) {
  %first = select i1 %c, i32 %x, i32 %y
  %second = select i1 %c, i32 %y, i32 %x
  %r = mul i32 %first, %second
  ret i32 %r
}

define i32 @shared_last(i32 %x, i32 %y, i32 %z, ptr %out) {
  store i32 %x, ptr %out
  %a = and i32 %x, %y
  %flipped = xor i32 %z, -1
  %r = and i32 %a, %flipped
  ret i32 %r
}

define <2 x i32> @one_lane_traps(<2 x i32> %x) {
  %r = udiv <2 x i32> %x, <i32 5, i32 0>
  ret <2 x i32> %r
}

define i32 @small_has_no_high_bits(i32 %x, i32 %y) {
  %small = icmp ult i32 %x, 16
  %high = lshr i32 %x, 4
  %r = select i1 %small, i32 %high, i32 %y
  ret i32 %r
}

define i1 @sum_stays_small(i8 %x) {
  %sum = call i8 @llvm.uadd.sat.i8(i8 %x, i8 20)
  %r = icmp ult i8 %sum, 90
  ret i1 %r
}
