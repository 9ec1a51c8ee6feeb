; RUN: optplay -passes='simple-loop-unswitch<nontrivial>'
declare i1 @more(i32)

; DIFFERS: opt branches on %both, which may be poison.
define void @part(i1 noundef %c, ptr %p) {
entry:
  br label %loop
loop:
  %flag = load i1, ptr %p
  %both = and i1 %c, %flag
  %v = select i1 %both, i32 3, i32 5
  %again = call i1 @more(i32 %v)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
