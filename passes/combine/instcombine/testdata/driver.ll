; RUN: optplay -passes=instcombine

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @use(i32)

define i32 @constants_gather(i32 %x) {
  %a = add nsw i32 3, %x
  %b = add nsw i32 %a, 4
  ret i32 %b
}

define i32 @wrapping_constants_lose_nsw(i32 %x) {
  %a = add nsw i32 %x, 2147483647
  %b = add nsw i32 %a, 2
  ret i32 %b
}

define i32 @dead_arm(i32 %x) {
entry:
  %never = icmp ugt i32 0, %x
  br i1 %never, label %dead, label %join
dead:
  call void @use(i32 %x)
  br label %join
join:
  %r = phi i32 [ %x, %dead ], [ 7, %entry ]
  ret i32 %r
}

define i32 @only_the_product_sinks(ptr %p, ptr %q, i32 %x, i1 %c) {
entry:
  %old = load i32, ptr %p
  store i32 0, ptr %q
  %product = mul i32 %old, %x
  br i1 %c, label %used, label %unused
used:
  ret i32 %product
unused:
  ret i32 0
}
