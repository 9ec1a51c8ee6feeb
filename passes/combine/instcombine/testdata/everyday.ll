; RUN: optplay -passes=instcombine
target datalayout = "e-n8:16:32:64"

declare void @use(...)

define i32 @unshifted_fields(i32 %x, i32 %y, i1 %c) {
  %high = shl i32 %x, 8
  %low = lshr i32 %y, 4
  call void (...) @use()
  %either = select i1 %c, i32 %low, i32 4096
  %both = xor i32 %high, %either
  %r = lshr i32 %both, 8
  ret i32 %r
}

define i32 @shift_back_part_of_the_way(i8 %byte) {
  %x = zext i8 %byte to i32
  call void (...) @use(i32 %x)
  %up = shl i32 %x, 12
  %marked = or i32 %up, 16
  %r = lshr i32 %marked, 4
  ret i32 %r
}

define i32 @shared_operand_goes_last(i32 %shared, i32 %y, i32 %z) {
  call void (...) @use(i32 %shared)
  %first = xor i32 %shared, %y
  %r = xor i32 %first, %z
  ret i32 %r
}

define i1 @equal_after_swap(i32 %x, i32 %y, i1 %c) {
entry:
  br i1 %c, label %swap, label %join
swap:
  call void (...) @use()
  br label %join
join:
  %a = phi i32 [ %x, %entry ], [ %y, %swap ]
  %b = phi i32 [ %y, %entry ], [ %x, %swap ]
  %same = icmp eq i32 %a, %b
  %less = icmp ult i32 %a, %b
  call void (...) @use(i1 %less)
  ret i1 %same
}

define i32 @count_under_guard(i32 %x) {
entry:
  %n = call i32 @llvm.ctpop.i32(i32 %x)
  %none = icmp eq i32 %n, 0
  br i1 %none, label %zero, label %some
some:
  ret i32 %n
zero:
  ret i32 -1
}

define i64 @length_known_positive(i64 %length) {
entry:
  %n = trunc i64 %length to i32
  %positive = icmp sgt i32 %n, 0
  br i1 %positive, label %some, label %none
some:
  %wide = zext i32 %n to i64
  ret i64 %wide
none:
  ret i64 0
}

define i32 @kept_or_replaced(i1 %c, i8 %byte) {
entry:
  %wide = zext i8 %byte to i32
  br label %loop
loop:
  %last = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = select i1 %c, i32 %wide, i32 %last
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  %r = and i32 %last, 255
  ret i32 %r
}

declare i1 @more()

define i32 @signum(i32 noundef %x) {
  %positive = icmp sgt i32 %x, 0
  %negative = icmp slt i32 %x, 0
  %p = zext i1 %positive to i32
  %n = zext i1 %negative to i32
  %r = sub i32 %p, %n
  ret i32 %r
}

declare ptr @allocate(i64, i64 allocalign)

define ptr @aligned_as_asked(i64 %size) {
  %p = call ptr @allocate(i64 %size, i64 32)
  ret ptr %p
}

define ptr @index_from_high_half(ptr %p, i64 %packed) {
  %i = ashr exact i64 %packed, 32
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  ret ptr %at
}

define i64 @end_minus_begin(ptr %begin, i64 %n) {
  %end = getelementptr inbounds i32, ptr %begin, i64 %n
  call void (...) @use(ptr %end)
  %e = ptrtoint ptr %end to i64
  %b = ptrtoint ptr %begin to i64
  %bytes = sub i64 %e, %b
  ret i64 %bytes
}
