; RUN: optplay -passes=instcombine
; This old library has neither bcmp, round nor exp2, nor the operators under their Itanium names.
target triple = "i686-pc-windows-msvc18"

declare i32 @memcmp(ptr, ptr, i32)
declare double @round(double)
declare double @floor(double)
declare float @sqrtf(float)
declare ptr @_Znwj(i32)

define i1 @no_bcmp(ptr %a, ptr %b, i32 %n) {
  %order = call i32 @memcmp(ptr %a, ptr %b, i32 %n)
  %equal = icmp eq i32 %order, 0
  ret i1 %equal
}

define double @round_is_the_programs_own(double %x) {
  %rounded = call double @round(double %x)
  %floored = call double @floor(double %rounded)
  ret double %floored
}

define float @sqrtf_is_the_programs_own() {
  %root = call float @sqrtf(float 4.0)
  ret float %root
}

define double @no_exp2(double %x) {
  %power = call double @llvm.pow.f64(double 2.0, double %x)
  ret double %power
}

define void @no_operator_new() {
  %unused = call ptr @_Znwj(i32 4)
  ret void
}
