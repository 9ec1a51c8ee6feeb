; RUN: optplay -passes=libcalls-shrinkwrap

target triple = "x86_64-unknown-linux-gnu"

declare double @sqrt(double)
declare float @acosf(float)
declare double @exp(double)
declare double @cos(double)
declare double @atanh(double)
declare x86_fp80 @expm1l(x86_fp80)
declare double @pow(double, double)

define double @unused(double noundef %x, float noundef %y, x86_fp80 noundef %z) {
  %a = call double @sqrt(double %x)
  %b = call float @acosf(float %y)
  %c = call double @exp(double %x)
  %d = call double @cos(double %x)
  %e = call double @atanh(double %x)
  %f = call x86_fp80 @expm1l(x86_fp80 %z)
  %used = call double @sqrt(double %x)
  ret double %used
}

; DIFFERS: LLVM loses the errno of a power that underflows
define void @power(double noundef %x) {
  %a = call double @pow(double 2.0, double %x)
  ret void
}

; DIFFERS: LLVM branches on an argument that may be poison
define void @mayBePoison(double %x) {
  %a = call double @sqrt(double %x)
  ret void
}

define void @small(double %x) optsize {
  %a = call double @sqrt(double %x)
  ret void
}
