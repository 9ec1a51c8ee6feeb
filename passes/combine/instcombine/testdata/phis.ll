; RUN: optplay -passes=instcombine

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @like_operations(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add nsw i32 %x, 1
  br label %join
right:
  %b = add nuw i32 %y, 1
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

define i32 @load_is_overwritten(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %p
  store i32 0, ptr %q
  br label %join
right:
  %b = load i32, ptr %q
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

define i32 @operation_moves_to_the_edges(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %v = phi i32 [ %x, %left ], [ 2, %entry ]
  %r = xor i32 %v, 7
  ret i32 %r
}

define i1 @phi_repeats_the_condition(i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %r = phi i1 [ false, %left ], [ true, %entry ]
  ret i1 %r
}

define i32 @switch_on_sum(i8 %x) {
entry:
  %wide = zext i8 %x to i32
  %sum = add i32 %wide, -3
  switch i32 %sum, label %other [ i32 1, label %one ]
one:
  ret i32 1
other:
  ret i32 0
}
