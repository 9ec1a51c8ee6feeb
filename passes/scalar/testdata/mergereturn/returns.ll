; RUN: optplay -passes=mergereturn

define i32 @three(i32 %x) {
entry:
  switch i32 %x, label %tail [
    i32 0, label %zero
    i32 1, label %one
  ]
zero:
  ret i32 5
one:
  ret i32 6
tail:
  %r = call i32 @three(i32 0)
  ret i32 %r
}
