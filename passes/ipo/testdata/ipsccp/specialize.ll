; RUN: optplay -passes=ipsccp -funcspec-min-function-size=3

define internal i32 @apply(ptr %operation, i32 %x) {
  %once = call i32 %operation(i32 %x)
  %twice = call i32 %operation(i32 %once)
  ret i32 %twice
}

define i32 @square(i32 %x) {
  %r = mul i32 %x, %x
  ret i32 %r
}

define i32 @negate(i32 %x) {
  %r = sub i32 0, %x
  ret i32 %r
}

define i32 @scale(i32 %mode, i32 %x) {
entry:
  %isPlain = icmp eq i32 %mode, 0
  br i1 %isPlain, label %plain, label %fancy
plain:
  ret i32 %x
fancy:
  %a = mul i32 %x, %x
  %b = xor i32 %a, %x
  ret i32 %b
}

define i32 @gainsNothing(i32 %a, i32 %x) {
  %b = mul i32 %a, %x
  %c = xor i32 %b, %x
  %d = mul i32 %c, %b
  %e = xor i32 %d, %c
  %f = mul i32 %e, %d
  ret i32 %f
}

define i32 @caller(i32 %x) {
  %a = call i32 @apply(ptr @square, i32 %x)
  %b = call i32 @apply(ptr @negate, i32 %a)
  %c = call i32 @scale(i32 0, i32 %b)
  %d = call i32 @gainsNothing(i32 7, i32 %c)
  ret i32 %d
}
