; RUN: optplay -passes='loop-mssa(licm)'

declare void @use(i32, ptr)

define i32 @f(i32 %a, i32 %b, ptr %p, i64 %column) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %last = mul i32 %i, %i
  %partly = add i32 %i, %a
  %sum = add i32 %partly, %b
  %row = getelementptr [8 x i32], ptr %p, i32 %i
  %cell = getelementptr i32, ptr %row, i64 %column
  call void @use(i32 %sum, ptr %cell)
  %next = add i32 %i, 1
  %below_a = icmp slt i32 %next, %a
  %below_b = icmp slt i32 %next, %b
  %again = select i1 %below_a, i1 %below_b, i1 false
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %last
}
