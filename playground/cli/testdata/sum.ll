source_filename = "sum.c"

define i32 @sum(i32 %n) {
entry:
  %s = alloca i32
  store i32 0, ptr %s
  br label %loop

loop:
  %old = load i32, ptr %s
  %new = add i32 %old, 1
  store i32 %new, ptr %s
  %more = icmp slt i32 %new, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %new
}

define i32 @one() {
  %unused = add i32 1, 2
  ret i32 1
}

define void @kept() noinline optnone {
  %slot = alloca i32
  ret void
}
