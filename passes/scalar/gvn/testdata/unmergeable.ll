; RUN: optplay -passes=gvn
; Calls that cannot be merged keep their own promises, so what is computed from them stays apart too.
define i32 @f(i32 %x) {
  %a = call range(i32 1, 33) i32 @llvm.ctpop.i32(i32 zeroext %x)
  %a1 = add i32 %a, 1
  %b = call i32 @llvm.ctpop.i32(i32 %x)
  %b1 = add i32 %b, 1
  %zero = icmp eq i32 %x, 0
  %r = select i1 %zero, i32 %b1, i32 %a1
  ret i32 %r
}

declare i32 @read(ptr) memory(read) nounwind willreturn

define i32 @reading(ptr %p, i1 %c) {
  %a = call range(i32 1, 33) i32 @read(ptr inreg %p)
  %a1 = add i32 %a, 1
  %b = call i32 @read(ptr %p)
  %b1 = add i32 %b, 1
  %r = select i1 %c, i32 %b1, i32 %a1
  ret i32 %r
}

; These can be merged, at the price of the range.
define i32 @mergeable(i32 %x, i1 %c) {
  %a = call range(i32 1, 33) i32 @llvm.ctpop.i32(i32 noundef %x)
  %a1 = add i32 %a, 1
  %b = call i32 @llvm.ctpop.i32(i32 %x)
  %b1 = add i32 %b, 1
  %r = select i1 %c, i32 %b1, i32 %a1
  ret i32 %r
}
