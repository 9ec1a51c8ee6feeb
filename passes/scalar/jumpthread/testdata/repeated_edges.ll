; RUN: optplay -passes=jump-threading

; Both edges into %test come from one block, and settle %other. %v must survive.
define i32 @xor(i32 %x, i1 %d) {
entry:
  switch i32 %x, label %end [
    i32 3, label %test
    i32 9, label %test
  ]
test:
  %v = phi i32 [ 5, %entry ], [ 5, %entry ]
  %other = icmp ne i32 %x, 1
  %go = xor i1 %other, %d
  br i1 %go, label %then, label %end
then:
  ret i32 %v
end:
  ret i32 0
}
