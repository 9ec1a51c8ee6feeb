; RUN: optplay -passes=instcombine
; In these functions, arithmetic reads a subnormal number as zero.

; The constant is a normal double, but as a float it would be read as zero.
define i1 @bound_would_vanish(float %x) "denormal-fp-math"="preserve-sign" {
  %wide = fpext float %x to double
  %c = fcmp olt double %wide, 0x3800000000000000
  ret i1 %c
}

define i1 @bound_survives(float %x) "denormal-fp-math"="preserve-sign" {
  %wide = fpext float %x to double
  %c = fcmp olt double %wide, 2.5
  ret i1 %c
}

define float @negations_cancel(float %x, float %y) "denormal-fp-math"="preserve-sign" {
  %a = fneg float %x
  %b = fneg float %y
  %r = fmul float %a, %b
  ret float %r
}

define float @halve(float %x) "denormal-fp-math"="dynamic" {
  %r = fdiv float %x, 2.0
  ret float %r
}

; DIFFERS: opt-22 returns %x, which may be subnormal where the product is zero.
define float @times_one(float %x) "denormal-fp-math"="preserve-sign" {
  %r = fmul float %x, 1.0
  ret float %r
}

define float @times_one_never_tiny(float nofpclass(sub) %x) "denormal-fp-math"="preserve-sign" {
  %r = fmul float %x, 1.0
  ret float %r
}

define float @times_one_fast(float %x) "denormal-fp-math"="preserve-sign" {
  %r = fmul fast float %x, 1.0
  ret float %r
}

; A result need not be flushed.
define float @times_one_only_output(float %x) "denormal-fp-math"="preserve-sign,ieee" {
  %r = fmul float %x, 1.0
  ret float %r
}

define double @times_one_other_type(double %x) "denormal-fp-math-f32"="preserve-sign" {
  %r = fmul double %x, 1.0
  ret double %r
}

; DIFFERS: opt-22 gives fneg, which does not flush.
define <2 x float> @subtract_from_zero(<2 x float> %x) "denormal-fp-math-f32"="dynamic" {
  %r = fsub contract <2 x float> splat (float -0.0), %x
  ret <2 x float> %r
}

; DIFFERS: opt-22 gives -0.0, but a tiny negative factor is read as +0.0.
define float @sign_is_lost(float nofpclass(nan inf pzero psub pnorm) %x) "denormal-fp-math"="positive-zero" {
  %r = fmul float %x, 0.0
  ret float %r
}

; DIFFERS: opt-22 returns %x, as for a product with one.
define float @scale_by_one(float %x) "denormal-fp-math"="preserve-sign" {
  %r = call float @llvm.ldexp.f32.i32(float %x, i32 0)
  ret float %r
}

@sizes = constant [3 x float] [float 0.0, float 0x3800000000000000, float 1.0]

define i1 @table_with_tiny_entry(i64 %i) "denormal-fp-math"="dynamic" {
  %at = getelementptr inbounds float, ptr @sizes, i64 %i
  %size = load float, ptr %at
  %c = fcmp oeq float %size, 0.0
  ret i1 %c
}
