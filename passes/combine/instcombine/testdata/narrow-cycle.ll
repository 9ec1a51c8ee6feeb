; RUN: optplay -passes=instcombine
target datalayout = "n8:32"

declare i1 @use(i8)

; The expression under the trunc leads back to itself.
define void @f(i8 %step) {
entry:
  %wide = zext i8 %step to i32
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %sum, %wide
  %low = trunc i32 %next to i8
  %again = call i1 @use(i8 %low)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
