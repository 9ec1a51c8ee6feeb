; RUN: optplay -passes=globalopt
; A variable becomes a local only if no call can see what another call stored.
@scratch = internal global i32 0
@total = internal global i32 0
@depth = internal global i32 0

declare void @unknown() nosync

define i32 @once(i32 %x) norecurse {
  store i32 %x, ptr @scratch
  call void @unknown()
  %a = load i32, ptr @scratch
  %b = load i32, ptr @total
  %sum = add i32 %a, %b
  store i32 %sum, ptr @total
  ret i32 %sum
}

define i32 @may_recurse(i32 %x) {
  store i32 %x, ptr @depth
  call void @unknown()
  %a = load i32, ptr @depth
  ret i32 %a
}
