; RUN: optplay -passes=lower-switch

; A tree of comparisons.
define i32 @search(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 -4, label %case0
    i32 1, label %case1
    i32 2, label %case2
    i32 9, label %case3
  ]
case0:
  br label %end
case1:
  br label %end
case2:
  br label %end
case3:
  br label %end
default:
  br label %end
end:
  %r = phi i32 [ 1, %case0 ], [ 2, %case1 ], [ 3, %case2 ], [ 4, %case3 ], [ 0, %default ]
  ret i32 %r
}

; One case becomes the default.
define i32 @no_default(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %case0
    i32 2, label %case1
    i32 5, label %case2
  ]
case0:
  br label %end
case1:
  br label %end
case2:
  br label %end
default:
  unreachable
end:
  %r = phi i32 [ 1, %case0 ], [ 2, %case1 ], [ 3, %case2 ]
  ret i32 %r
}

; Neighbours with one target are tested as a range, and share one phi entry.
define i32 @ranges(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 3, label %end
    i32 4, label %end
    i32 5, label %end
  ]
other:
  br label %end
end:
  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 0, %other ]
  ret i32 %r
}
