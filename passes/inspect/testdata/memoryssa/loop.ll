; RUN: optplay -passes=print<memoryssa>

define i32 @f(ptr %p, ptr noalias %q, i1 %c) {
entry:
  store i32 0, ptr %p
  br label %loop
loop:
  %unchanged = load i32, ptr %p
  %changed = load i32, ptr %q
  store i32 %unchanged, ptr %q
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %changed
}
