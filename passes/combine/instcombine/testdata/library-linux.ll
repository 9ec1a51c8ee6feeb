; RUN: optplay -passes=instcombine
target triple = "x86_64-pc-linux-gnu"

declare i32 @memcmp(ptr, ptr, i64)

; DIFFERS: opt makes this function call itself.
define i32 @bcmp(ptr %a, ptr %b, i64 %n) {
  %order = call i32 @memcmp(ptr %a, ptr %b, i64 %n)
  %differ = icmp ne i32 %order, 0
  %result = zext i1 %differ to i32
  ret i32 %result
}

define double @power_of_two(double %x) {
  %power = call nnan double @llvm.pow.f64(double 2.0, double %x)
  ret double %power
}

define double @exp2_is_forbidden(double %x) "no-builtin-exp2" {
  %power = call double @llvm.pow.f64(double 2.0, double %x)
  ret double %power
}
