; RUN: optplay -passes=instcombine

define i1 @zero_or_infinite(float %x) {
  %a = fcmp oeq float %x, 0.0
  %b = fcmp oeq float %x, 0xFFF0000000000000
  %r = or i1 %a, %b
  ret i1 %r
}

define i1 @class_is_nan(float %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 3)
  ret i1 %r
}

define float @root(float %x) {
  %w = fpext float %x to double
  %s = call double @llvm.sqrt(double %w)
  %r = fptrunc double %s to float
  ret float %r
}

define i16 @there_and_back(i64 %x) {
  %f = uitofp i64 %x to float
  %r = fptoui float %f to i16
  ret i16 %r
}

define i1 @below_a_fraction(i32 %x) {
  %f = sitofp i32 %x to double
  %r = fcmp olt double %f, -2.5
  ret i1 %r
}

define i1 @may_round_to_the_bound(i32 %x) {
  %f = sitofp i32 %x to float
  %r = fcmp oeq float %f, 16777216.0
  ret i1 %r
}

define i1 @canonical(float %x, float %y) {
  %c = call float @llvm.canonicalize(float %x)
  %d = call float @llvm.canonicalize(float %y)
  %r = fcmp olt float %c, %d
  ret i1 %r
}

define <2 x i1> @both_zeros(<2 x float> %x) {
  %r = fcmp ogt <2 x float> %x, <float -0.0, float 0.0>
  ret <2 x i1> %r
}

define double @times_eight(double %x) {
  %r = call double @llvm.ldexp(double %x, i32 3)
  ret double %r
}

define double @maybe_scaled(i1 %c, double %x, double %y) {
  %p = fmul double %x, %y
  %r = select nnan i1 %c, double %p, double %x
  ret double %r
}

define i32 @sign_flipped(float %x) {
  %b = bitcast float %x to i32
  %r = xor i32 %b, -2147483648
  ret i32 %r
}

define i16 @small_enough(half %x) {
  %w = fptoui half %x to i32
  %r = trunc i32 %w to i16
  ret i16 %r
}

define float @either_scale(i1 %c, float %x, i32 %m, i32 %n) {
  %a = call float @llvm.ldexp(float %x, i32 %m)
  %b = call float @llvm.ldexp(float %x, i32 %n)
  %r = select i1 %c, float %a, float %b
  ret float %r
}

define i1 @difference(double %x, double %y) {
  %d = fsub double %x, %y
  %r = fcmp ogt double %d, 0.0
  ret i1 %r
}

define double @sum_of_small(i32 %x) {
  %small = and i32 %x, 1023
  %f = sitofp i32 %small to double
  %r = fadd double %f, 5.0
  ret double %r
}

define double @product_may_be_negative_zero(i8 %x) {
  %small = ashr i8 %x, 5
  %f = sitofp i8 %small to double
  %r = fmul double %f, -3.0
  ret double %r
}

define nofpclass(inf) float @never_infinite(i1 %c, float %x) {
  %r = select i1 %c, float 0x7FF0000000000000, float %x
  ret float %r
}

define i1 @tiny(double %x) "denormal-fp-math"="ieee,preserve-sign" {
  %size = call double @llvm.fabs(double %x)
  %r = fcmp olt double %size, 0x0010000000000000
  ret i1 %r
}
