; RUN: optplay -passes='loop-mssa(licm)'

define i32 @f(i32 %a, i32 %b, i32 %n) {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %again = icmp slt i32 %i, %n
  br i1 %again, label %body, label %exit
body:
  %product = mul nsw i32 %a, %b
  %quotient = sdiv i32 %product, %n
  %more = xor i32 %sum, %quotient
  %next = add nsw i32 %i, 1
  br label %header
exit:
  ret i32 %sum
}
