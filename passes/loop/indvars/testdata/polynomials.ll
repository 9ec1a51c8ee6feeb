; RUN: optplay -passes=indvars,loop-deletion
target datalayout = "n8:16:32:64"

define i8 @sum_of_cubes(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %sum.next, %loop ]
  %square = mul i8 %i, %i
  %cube = mul i8 %square, %i
  %sum.next = add i8 %sum, %cube
  %i.next = add i8 %i, 1
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %sum.next
}
