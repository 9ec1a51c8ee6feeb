; RUN: optplay -passes=instcombine

target triple = "x86_64-unknown-linux-gnu"

declare double @pow(double, double)
declare i32 @ffs(i32)

; DIFFERS: opt uses %x twice, and two uses of undef may differ.
define double @square_of_maybe_undef(double %x) {
  %r = call double @pow(double %x, double 2.0)
  ret double %r
}

; DIFFERS: opt uses %x twice, and two uses of undef may differ.
define i32 @first_bit_of_maybe_undef(i32 %x) {
  %r = call i32 @ffs(i32 %x)
  ret i32 %r
}

define i32 @first_bit(i32 %x) {
  %r = call i32 @ffs(i32 noundef %x)
  ret i32 %r
}
