; RUN: optplay -passes=tailcallelim
; DIFFERS: opt keeps memory(argmem: read), though the loop writes %n.
define i32 @down(ptr byval(i32) %n) memory(argmem: read) {
entry:
  %next = alloca i32
  %v = load i32, ptr %n
  %small = icmp ult i32 %v, 10
  br i1 %small, label %done, label %again
again:
  %half = lshr i32 %v, 1
  store i32 %half, ptr %next
  %r = call i32 @down(ptr byval(i32) %next)
  ret i32 %r
done:
  ret i32 %v
}
