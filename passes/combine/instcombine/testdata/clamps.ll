; RUN: optplay -passes=instcombine
; Ways to write a clamp.
define i32 @by_one_test(i32 %x) {
  %outside = icmp ugt i32 %x, 255
  %below = icmp slt i32 %x, 0
  %end = select i1 %below, i32 0, i32 255
  %r = select i1 %outside, i32 %end, i32 %x
  ret i32 %r
}

define i16 @truncated(i32 %x) {
  %below = icmp slt i32 %x, -32768
  %above = icmp sgt i32 %x, 32767
  %narrow = trunc i32 %x to i16
  %capped = select i1 %above, i16 32767, i16 %narrow
  %r = select i1 %below, i16 -32768, i16 %capped
  ret i16 %r
}
