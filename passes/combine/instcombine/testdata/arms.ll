; RUN: optplay -passes=instcombine

define i32 @condition_in_arm(i1 %c, i32 %x) {
  %bit = zext i1 %c to i32
  %sum = add i32 %x, %bit
  %r = select i1 %c, i32 %sum, i32 70
  ret i32 %r
}

define i32 @needless_case(i32 %x) {
  %top = icmp eq i32 %x, 2147483647
  %next = add nsw i32 %x, 1
  %r = select i1 %top, i32 -2147483648, i32 %next
  ret i32 %r
}

define i32 @guarded_count(i32 %x) {
  %zero = icmp eq i32 %x, 0
  %n = call i32 @llvm.cttz.i32(i32 %x, i1 true)
  %r = select i1 %zero, i32 32, i32 %n
  ret i32 %r
}

define i64 @copied_flag(i32 %options, i64 %mode) {
  %bit = and i32 %options, 64
  %off = icmp eq i32 %bit, 0
  %with = or i64 %mode, 64
  %r = select i1 %off, i64 %mode, i64 %with
  ret i64 %r
}

define i32 @absorbed(i32 %x, i32 %y, i32 %z) {
  %both = and i32 %x, %y
  %mixed = xor i32 %z, %both
  %r = or i32 %mixed, %x
  ret i32 %r
}

define i32 @forced_or_larger(i1 %force, i32 %x, i32 %y) {
  %larger = icmp sgt i32 %x, %y
  %take = select i1 %force, i1 true, i1 %larger
  %r = select i1 %take, i32 %x, i32 %y
  ret i32 %r
}

define i32 @to_byte(i32 %x) {
  %fits = icmp ult i32 %x, 256
  %negative = icmp slt i32 %x, 0
  %limit = select i1 %negative, i32 0, i32 255
  %r = select i1 %fits, i32 %x, i32 %limit
  ret i32 %r
}

define i32 @at_least(i32 %x) {
  %large = icmp sgt i32 %x, 20
  %scaled = mul i32 %x, 3
  %r = select i1 %large, i32 %scaled, i32 60
  ret i32 %r
}

define i32 @parallel(i1 %c, i32 %x, i32 %y) {
  %a = select i1 %c, i32 %x, i32 0
  %b = select i1 %c, i32 0, i32 %y
  %r = add i32 %a, %b
  ret i32 %r
}

define i1 @neither(i32 %x, i32 %y) {
  %a = icmp eq i32 %x, 5
  %b = icmp sgt i32 %y, 11
  %either = or i1 %b, %a
  %r = xor i1 %either, true
  ret i1 %r
}

define i32 @unless(i1 %skip, i32 %x, i32 %y, i32 %z) {
  %wanted = xor i1 %skip, true
  %same = icmp eq i32 %x, %y
  %both = and i1 %wanted, %same
  %r = select i1 %both, i32 %z, i32 9
  ret i32 %r
}

define i64 @round_up(i64 %n) {
  %m = add i64 %n, -1
  %z = call i64 @llvm.ctlz.i64(i64 %m, i1 false)
  %w = sub i64 64, %z
  %p = shl i64 1, %w
  %big = icmp ugt i64 %n, 1
  %r = select i1 %big, i64 %p, i64 1
  ret i64 %r
}

define i8 @pick(i1 %p, i1 %q) {
  %in = select i1 %p, i8 9, i8 4
  %mid = select i1 %q, i8 70, i8 %in
  %out = select i1 %p, i8 21, i8 %mid
  ret i8 %out
}

; With one condition for all lanes this is no ||, and inverting the condition would be undone.
define <2 x i1> @one_condition_for_lanes(i1 %c, <2 x i1> %lanes) {
  %r = select i1 %c, <2 x i1> %lanes, <2 x i1> splat (i1 true)
  ret <2 x i1> %r
}

; %low could stand for the arm, but it is computed from the arm, and demanded bits would put that back.
define i16 @equal_value_is_no_simpler(i16 noundef %n) {
  %clamped = call i16 @llvm.umin.i16(i16 %n, i16 1000)
  %low = and i16 %clamped, 255
  %fits = icmp eq i16 %n, %low
  %kept = select i1 %fits, i16 %clamped, i16 0
  %r = and i16 %kept, 7
  ret i16 %r
}
