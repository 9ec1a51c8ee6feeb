; RUN: optplay -passes=callsite-splitting

define i32 @callee(ptr %p, i32 %n) {
  store i32 %n, ptr %p
  ret i32 %n
}

define i32 @either(ptr %p, i32 %n) {
entry:
  %isNull = icmp eq ptr %p, null
  br i1 %isNull, label %call, label %second
second:
  %isOne = icmp eq i32 %n, 1
  br i1 %isOne, label %call, label %exit
call:
  %twice = shl i32 %n, 1
  %r = call i32 @callee(ptr %p, i32 %n)
  %sum = add i32 %r, %twice
  ret i32 %sum
exit:
  ret i32 0
}

define i32 @phiOfConstants(ptr %p, i32 %n) {
entry:
  %c = icmp slt i32 %n, 0
  br i1 %c, label %call, label %other
other:
  br label %call
call:
  %sign = phi i32 [ -1, %entry ], [ 1, %other ]
  %r = musttail call i32 @callee(ptr %p, i32 %sign)
  ret i32 %r
}

define i32 @convergent(ptr %p, i1 %c) {
entry:
  br i1 %c, label %call, label %other
other:
  br label %call
call:
  %sign = phi i32 [ -1, %entry ], [ 1, %other ]
  %r = call i32 @callee(ptr %p, i32 %sign) convergent
  ret i32 %r
}
