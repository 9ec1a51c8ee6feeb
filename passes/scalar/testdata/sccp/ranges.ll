; RUN: optplay -passes=sccp

define void @below_a_test(i32 %x) {
entry:
  %small = icmp ult i32 %x, 100
  br i1 %small, label %then, label %else
then:
  %sure = icmp slt i32 %x, 200
  %sum = add i32 %x, 1
  %wide = sext i32 %x to i64
  %half = sdiv i32 %x, 2
  %byte = trunc i32 %x to i8
  %masked = and i32 %x, 127
  call void (...) @use(i1 %sure, i32 %sum, i64 %wide, i32 %half, i8 %byte, i32 %masked)
  ret void
else:
  %may_wrap = add i32 %x, 1
  call void (...) @use(i32 %may_wrap)
  ret void
}

define i32 @cases(i32 %x) {
entry:
  %bit = and i32 %x, 1
  switch i32 %bit, label %other [
    i32 0, label %zero
    i32 1, label %one
    i32 2, label %two
  ]
zero:
  ret i32 %bit
one:
  ret i32 10
two:
  ret i32 20
other:
  ret i32 30
}

; The phi may be undef, which may be negative.
define i64 @range_or_undef(i1 %c, i8 %b) {
entry:
  br i1 %c, label %then, label %join
then:
  %small = zext i8 %b to i32
  br label %join
join:
  %x = phi i32 [ undef, %entry ], [ %small, %then ]
  %wide = sext i32 %x to i64
  ret i64 %wide
}

define i1 @range_check(i32 range(i32 0, 12) %x) {
  %offset = add nsw i32 %x, -5
  %inside = icmp ult i32 %offset, 10
  ret i1 %inside
}

define ptr @not_null(ptr nonnull %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %q
}

; Another copy of the function may be linked in, so its result gets no range.
define linkonce_odr i32 @replaceable(i8 %b) {
  %x = zext i8 %b to i32
  ret i32 %x
}

declare void @use(...)
