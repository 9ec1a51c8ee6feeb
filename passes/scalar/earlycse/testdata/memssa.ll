; RUN: optplay -passes=early-cse<memssa>

define i32 @across_a_join(ptr %p, ptr noalias %q, i1 %c) {
entry:
  %p.before = load i32, ptr %p
  %q.before = load i32, ptr %q
  br i1 %c, label %write, label %join
write:
  store i32 0, ptr %q
  br label %join
join:
  %p.after = load i32, ptr %p
  %q.after = load i32, ptr %q
  %x = mul i32 %p.before, %p.after
  %y = mul i32 %q.before, %q.after
  %sum = add i32 %x, %y
  ret i32 %sum
}

; The store misses %p in its own iteration, but hits it in the next.
define i32 @across_iterations(ptr %p, i64 %n) {
entry:
  %before = load i32, ptr %p
  br label %loop
loop:
  %i = phi i64 [ -1, %entry ], [ %next, %loop ]
  %slot = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %slot
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %after = load i32, ptr %p
  %difference = sub i32 %after, %before
  ret i32 %difference
}
