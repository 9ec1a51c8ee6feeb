; RUN: optplay -passes=tailcallelim

declare void @g(ptr)
declare void @h()

define i32 @gcd(i32 %a, i32 %b) {
entry:
  %done = icmp eq i32 %b, 0
  br i1 %done, label %exit, label %again
again:
  %rest = urem i32 %a, %b
  %deeper = call i32 @gcd(i32 %b, i32 %rest)
  br label %exit
exit:
  %r = phi i32 [ %a, %entry ], [ %deeper, %again ]
  ret i32 %r
}

; DIFFERS: opt keeps nsw on the accumulation, though its operands meet in another order and could overflow.
define i32 @factorial(i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %base, label %again
base:
  ret i32 1
again:
  %less = sub i32 %n, 1
  %deeper = call i32 @factorial(i32 %less)
  %r = mul nsw i32 %n, %deeper
  ret i32 %r
}

define i32 @result_ignored(i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %base, label %again
base:
  ret i32 -1
again:
  %less = sub i32 %n, 1
  %deeper = call i32 @result_ignored(i32 %less)
  ret i32 %n
}

define i32 @not_associative(i32 %n) {
  %deeper = call i32 @not_associative(i32 %n)
  %r = sub i32 %n, %deeper
  ret i32 %r
}

define void @uses_the_frame() {
  %local = alloca i32
  call void @h()
  call void @g(ptr %local)
  call void @uses_the_frame()
  ret void
}
