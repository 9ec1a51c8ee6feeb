; The division is the same on every trip, but it
; may trap, and the body may never run. Once the
; loop is rotated, it is sure to. Delete
; loop-rotate, and read what licm says.

define void @fill(ptr %a, i64 %n, i32 %x, i32 %y) {
entry:
  br label %test

test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %exit

body:
  %ratio = sdiv i32 %x, %y
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 %ratio, ptr %at
  %next = add nsw i64 %i, 1
  br label %test

exit:
  ret void
}
