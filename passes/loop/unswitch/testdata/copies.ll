; RUN: optplay -passes='simple-loop-unswitch<nontrivial>'

declare i1 @more()
declare void @left()
declare void @right()

; The loop may leave before it looks at %side, so that is frozen.
define void @f(i1 %side) {
entry:
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %choose, label %exit
choose:
  br i1 %side, label %a, label %b
a:
  call void @left()
  br label %latch
b:
  call void @right()
  br label %latch
latch:
  br label %loop
exit:
  ret void
}
