; RUN: optplay -passes=correlated-propagation

define i1 @implied(i32 %x) {
entry:
  %small = icmp slt i32 %x, 10
  br i1 %small, label %then, label %else
then:
  %smaller_than_20 = icmp slt i32 %x, 20
  ret i1 %smaller_than_20
else:
  %open = icmp slt i32 %x, 20
  ret i1 %open
}

define i32 @same_on_the_edge(i32 noundef %x) {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %join, label %other
other:
  br label %join
join:
  %y = phi i32 [ 0, %entry ], [ %x, %other ]
  ret i32 %y
}

define void @select_below_its_test(i1 %c, i32 %a, i32 %b) {
entry:
  %s = select i1 %c, i32 %a, i32 %b
  br i1 %c, label %then, label %exit
then:
  call void (...) @use(i32 %s)
  br label %exit
exit:
  ret void
}

define void @cases(i32 range(i32 0, 2) %x) {
entry:
  switch i32 %x, label %other [
    i32 0, label %zero
    i32 5, label %five
    i32 1, label %one
  ]
zero:
  ret void
one:
  ret void
five:
  ret void
other:
  ret void
}

define void @loaded_through(ptr %p) {
entry:
  %a = load i8, ptr %p
  br label %later
later:
  call void (...) @use(ptr %p)
  ret void
}

; The call may not return, so the assumption says nothing before it.
define void @assumed_later(i32 %x) {
  %before = icmp ult i32 %x, 20
  call void (...) @use(i1 %before)
  %small = icmp ult i32 %x, 10
  call void @llvm.assume(i1 %small)
  %after = icmp ult i32 %x, 20
  call void (...) @use(i1 %after)
  ret void
}

declare void @use(...)
