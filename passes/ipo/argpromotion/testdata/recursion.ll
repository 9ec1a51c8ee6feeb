; RUN: optplay -passes=argpromotion

define internal i32 @countDown(ptr %step, i32 %n) {
entry:
  %by = load i32, ptr %step
  %done = icmp slt i32 %n, 1
  br i1 %done, label %exit, label %more
more:
  %less = sub i32 %n, %by
  %r = call i32 @countDown(ptr %step, i32 %less)
  ret i32 %r
exit:
  ret i32 %n
}

; DIFFERS: LLVM hands on the value that was loaded before the store
define internal i32 @changes(ptr %p, ptr %q, i1 %again) {
entry:
  %v = load i32, ptr %p
  br i1 %again, label %more, label %exit
more:
  store i32 9, ptr %q
  %r = call i32 @changes(ptr %p, ptr %q, i1 false)
  ret i32 %r
exit:
  ret i32 %v
}

define i32 @first(i32 %n) {
  %step = alloca i32
  store i32 3, ptr %step
  %r = call i32 @countDown(ptr %step, i32 %n)
  ret i32 %r
}

; DIFFERS: it calls @changes
define i32 @second(ptr %p) {
  %r = call i32 @changes(ptr %p, ptr %p, i1 true)
  ret i32 %r
}
