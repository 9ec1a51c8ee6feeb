; RUN: optplay -passes=correlated-propagation

define void @divisions(i32 range(i32 0, 200) %x, i32 range(i32 -100, 100) %y) {
  %unsigned = sdiv i32 %x, 3
  %itself = urem i32 %x, 200
  %once = urem i32 %x, 150
  %narrow = srem i32 %y, 7
  call void (...) @use(i32 %unsigned, i32 %itself, i32 %once, i32 %narrow)
  ret void
}

; -128 / -1 does not fit in 8 bits.
define void @needs_one_more_bit(i32 range(i32 -128, 128) %x, i32 range(i32 -1, 3) %y) {
  %q = sdiv i32 %x, %y
  call void (...) @use(i32 %q)
  ret void
}

define void @intrinsics(i8 range(i8 0, 100) %x, i8 range(i8 0, 20) %y, i8 %any) {
  %fits = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %x, i8 %y)
  %may_not = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %x, i8 %any)
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 false)
  %min = call i8 @llvm.smin.i8(i8 %x, i8 %y)
  %max = call i8 @llvm.umax.i8(i8 %y, i8 50)
  %order = call i8 @llvm.ucmp.i8.i8(i8 %y, i8 50)
  call void (...) @use({ i8, i1 } %fits, { i8, i1 } %may_not, i8 %abs, i8 %min, i8 %max, i8 %order)
  ret void
}

; The sum matters only when %x is small. An undef %x could be small in the test and large in the sum.
define void @only_when_chosen(i8 noundef %x, i8 %maybe_undef) {
  %small = icmp ult i8 %x, 100
  %sum = add i8 %x, 1
  %a = select i1 %small, i8 %sum, i8 0
  %small2 = icmp ult i8 %maybe_undef, 100
  %sum2 = add i8 %maybe_undef, 1
  %b = select i1 %small2, i8 %sum2, i8 0
  call void (...) @use(i8 %a, i8 %b)
  ret void
}

declare void @use(...)
