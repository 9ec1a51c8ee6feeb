; RUN: optplay -passes=lcssa

declare i32 @next()

define i32 @two_exits_meet(i1 %c, i1 %d) {
entry:
  br label %loop
loop:
  %v = call i32 @next()
  br i1 %c, label %early, label %latch
latch:
  br i1 %d, label %loop, label %late
early:
  br label %join
late:
  br label %join
join:
  ret i32 %v
}

define i32 @leaves_two_loops(i1 %c, i1 %d) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %v = call i32 @next()
  br i1 %c, label %inner, label %latch
latch:
  br i1 %d, label %outer, label %exit
exit:
  ret i32 %v
}

define i32 @exit_is_the_next_loop(i1 %c, i1 %d) {
entry:
  br label %first
first:
  %v = call i32 @next()
  br i1 %c, label %first, label %second
second:
  br i1 %d, label %second, label %exit
exit:
  ret i32 %v
}
