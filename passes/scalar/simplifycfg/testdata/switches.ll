; RUN: optplay -passes=simplifycfg<switch-range-to-icmp;forward-switch-cond>

declare void @a()
declare void @b()

declare i32 @other()

; Two selects.
define i32 @two_results(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %case0
    i32 9, label %case1
  ]
case0:
  br label %end
case1:
  br label %end
default:
  br label %end
end:
  %r = phi i32 [ 7, %case0 ], [ 3, %case1 ], [ 0, %default ]
  ret i32 %r
}

; One masked comparison.
define i32 @one_bit_apart(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %case0
    i32 5, label %case1
  ]
case0:
  br label %end
case1:
  br label %end
default:
  br label %end
end:
  %r = phi i32 [ 7, %case0 ], [ 7, %case1 ], [ 0, %default ]
  ret i32 %r
}

; One range.
define i32 @range(i32 %x) {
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
  %d = call i32 @other()
  br label %end
end:
  %r = phi i32 [ 7, %case0 ], [ 7, %case1 ], [ 7, %case2 ], [ %d, %default ]
  ret i32 %r
}

; Each case gives its own value.
define i32 @identity(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 3, label %case0
    i32 6, label %case1
    i32 9, label %case2
  ]
case0:
  br label %end
case1:
  br label %end
case2:
  br label %end
default:
  %d = call i32 @other()
  br label %end
end:
  %r = phi i32 [ 3, %case0 ], [ 6, %case1 ], [ 9, %case2 ], [ %d, %default ]
  ret i32 %r
}

define void @known_bits(i32 %x) {
entry:
  %low = and i32 %x, 1
  switch i32 %low, label %default [
    i32 0, label %zero
    i32 1, label %end
    i32 2, label %default
  ]
zero:
  call void @a()
  br label %end
default:
  call void @b()
  br label %end
end:
  ret void
}

define void @on_select(i1 %c) {
entry:
  %x = select i1 %c, i32 1, i32 8
  switch i32 %x, label %end [
    i32 1, label %one
    i32 2, label %two
  ]
one:
  call void @a()
  br label %end
two:
  call void @b()
  br label %end
end:
  ret void
}
