; RUN: optplay -passes='cgscc(devirt<4>(inline,function(sroa)))'

define internal i32 @double(i32 %x) {
  %y = add i32 %x, %x
  ret i32 %y
}

; The call becomes direct only after sroa, so it takes a second round to inline it.
define i32 @caller(i32 %x) {
  %slot = alloca ptr
  store ptr @double, ptr %slot
  %f = load ptr, ptr %slot
  %r = call i32 %f(i32 %x)
  ret i32 %r
}
