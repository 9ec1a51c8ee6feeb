; RUN: optplay -passes=globalopt
target triple = "i386-unknown-linux-gnu"

; DIFFERS: opt makes it fastcc, under which it reads a register that its caller does not have
define internal double @twice(double %x) "target-features"="+sse2" {
  %r = fadd double %x, %x
  ret double %r
}

define internal i32 @next(i32 %n) "target-features"="+sse2" {
  %r = add i32 %n, 1
  ret i32 %r
}

; DIFFERS: its call of @twice keeps the convention too
define double @with_floats(double %x) {
  %r = call double @twice(double %x)
  ret double %r
}

define i32 @with_integers(i32 %n) {
  %r = call i32 @next(i32 %n)
  ret i32 %r
}
