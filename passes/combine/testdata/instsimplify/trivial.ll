; RUN: optplay -passes=instsimplify
target datalayout = "p:64:64"

define i32 @call_through_null() {
  %r = call i32 null()
  ret i32 %r
}

define i32 @add_poison(i32 %x) {
  %r = add i32 %x, poison
  ret i32 %r
}

define i32 @same_arms(i1 %c, i32 %x) {
  %r = select i1 %c, i32 %x, i32 %x
  ret i32 %r
}

define i32 @constant_condition(i32 %x, i32 %y) {
  %r = select i1 false, i32 %x, i32 %y
  ret i32 %r
}

define i32 @poison_arm(i1 %c, i32 %x) {
  %r = select i1 %c, i32 poison, i32 %x
  ret i32 %r
}

define i32 @no_cast(i32 %x) {
  %r = bitcast i32 %x to i32
  ret i32 %r
}

define ptr @past_undef(i64 %n) {
  %r = getelementptr i32, ptr undef, i64 %n
  ret ptr %r
}

define ptr @past_nothings(ptr %p, i64 %n) {
  %r = getelementptr {}, ptr %p, i64 %n
  ret ptr %r
}

define ptr @walk_the_distance(ptr %p, i64 %n) {
  %end = getelementptr i32, ptr %p, i64 %n
  %from = ptrtoint ptr %p to i64
  %to = ptrtoint ptr %end to i64
  %distance = sub i64 %to, %from
  %r = getelementptr i8, ptr %p, i64 %distance
  ret ptr %r
}

define i64 @address_after_distance(ptr %p, i64 %to) {
  %from = ptrtoint ptr %p to i64
  %distance = sub i64 %to, %from
  %end = getelementptr i8, ptr %p, i64 %distance
  %r = ptrtoint ptr %end to i64
  ret i64 %r
}

define <4 x i32> @shuffled_copies(<4 x i32> %x) {
  %all = shufflevector <4 x i32> %x, <4 x i32> poison, <4 x i32> <i32 2, i32 2, i32 2, i32 2>
  %r = shufflevector <4 x i32> %all, <4 x i32> poison, <4 x i32> <i32 3, i32 0, i32 1, i32 1>
  ret <4 x i32> %r
}
