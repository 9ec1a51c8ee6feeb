; RUN: optplay -passes=simplifycfg<switch-to-lookup>
target triple = "x86_64-unknown-linux-gnu"

declare i32 @other()

; The results are evenly spaced.
define i32 @line(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 3, label %case0
    i32 4, label %case1
    i32 5, label %case2
  ]
case0:
  br label %end
case1:
  br label %end
case2:
  br label %end
default:
  br label %end
end:
  %r = phi i32 [ 10, %case0 ], [ 13, %case1 ], [ 16, %case2 ], [ 0, %default ]
  ret i32 %r
}

; The line wraps, so it may not promise nsw.
define i8 @wrapping_line(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 0, label %case0
    i32 1, label %case1
    i32 2, label %case2
  ]
case0:
  br label %end
case1:
  br label %end
case2:
  br label %end
default:
  br label %end
end:
  %r = phi i8 [ 126, %case0 ], [ 127, %case1 ], [ -128, %case2 ], [ 0, %default ]
  ret i8 %r
}

; The table fits in a register.
define i8 @bits(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 0, label %case0
    i32 1, label %case1
    i32 2, label %case2
    i32 3, label %case3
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
  %r = phi i8 [ 7, %case0 ], [ 3, %case1 ], [ 9, %case2 ], [ 1, %case3 ], [ 0, %default ]
  ret i8 %r
}

; The default fills the hole.
define i32 @array(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %case0
    i32 2, label %case1
    i32 3, label %case2
    i32 5, label %case3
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
  %r = phi i32 [ 7, %case0 ], [ 3, %case1 ], [ 9, %case2 ], [ 1, %case3 ], [ 4, %default ]
  ret i32 %r
}

; The default is not a constant, so the hole is tested for.
define i32 @hole_check(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %case0
    i32 2, label %case1
    i32 3, label %case2
    i32 5, label %case3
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
  %d = call i32 @other()
  br label %end
end:
  %r = phi i32 [ 7, %case0 ], [ 3, %case1 ], [ 9, %case2 ], [ 1, %case3 ], [ %d, %default ]
  ret i32 %r
}

; No range check is needed.
define i32 @no_default(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 -1, label %case0
    i32 0, label %case1
    i32 1, label %case2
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
  %r = phi i32 [ 7, %case0 ], [ 3, %case1 ], [ 9, %case2 ]
  ret i32 %r
}

; A table would be mostly empty.
define i32 @sparse(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %case0
    i32 100, label %case1
    i32 1000, label %case2
  ]
case0:
  br label %end
case1:
  br label %end
case2:
  br label %end
default:
  br label %end
end:
  %r = phi i32 [ 7, %case0 ], [ 3, %case1 ], [ 9, %case2 ], [ 0, %default ]
  ret i32 %r
}

; The cases are packed first.
define i32 @spaced(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 10, label %case0
    i32 18, label %case1
    i32 26, label %case2
    i32 34, label %case3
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
  %r = phi i32 [ 7, %case0 ], [ 3, %case1 ], [ 9, %case2 ], [ 1, %case3 ], [ 0, %default ]
  ret i32 %r
}

; The cases are powers of two.
define i32 @powers(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %case0
    i32 4, label %case1
    i32 16, label %case2
    i32 64, label %case3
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
  unreachable
end:
  %r = phi i32 [ 7, %case0 ], [ 3, %case1 ], [ 9, %case2 ], [ 1, %case3 ]
  ret i32 %r
}
