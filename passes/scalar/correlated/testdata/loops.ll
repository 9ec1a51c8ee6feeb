; RUN: optplay -passes=correlated-propagation

declare i32 @next()
declare void @use(i1)

define i32 @bound_holds_in_a_loop_of_one_block(i32 %n) {
entry:
  %positive = icmp sgt i32 %n, 0
  br i1 %positive, label %loop, label %none
loop:
  %x = call i32 @next()
  %below = icmp slt i32 %x, %n
  br i1 %below, label %loop, label %exit
exit:
  %half = sdiv i32 %x, 2
  ret i32 %half
none:
  ret i32 0
}

define void @nonnull_argument_is_not_followed(ptr nonnull %start, i64 %step) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %exists = icmp ne ptr %p, null
  call void @use(i1 %exists)
  store i8 0, ptr %p
  %next = getelementptr inbounds i8, ptr %p, i64 %step
  br label %loop
}
