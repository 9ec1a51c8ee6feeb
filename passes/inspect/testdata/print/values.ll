; RUN: optplay -passes='print<demanded-bits>,print<lazy-value-info>'

define i8 @f(i32 %n) {
entry:
  %small = icmp ult i32 %n, 1000
  br i1 %small, label %then, label %join
then:
  %next = add i32 %n, 1
  br label %join
join:
  %chosen = phi i32 [ %next, %then ], [ 0, %entry ]
  %high = lshr i32 %chosen, 4
  %byte = trunc i32 %high to i8
  ret i8 %byte
}
