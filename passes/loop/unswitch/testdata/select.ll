; RUN: optplay -passes='simple-loop-unswitch<nontrivial>'
; A select of poison is only poison, but a branch on it is undefined behaviour.
declare i1 @more(i32)

define void @whole(i1 %c) {
entry:
  br label %loop
loop:
  %v = select i1 %c, i32 3, i32 5
  %again = call i1 @more(i32 %v)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
