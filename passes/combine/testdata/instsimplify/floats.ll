; RUN: optplay -passes=instsimplify
; NaN, infinity and the sign of zero.

define float @negative_zero_survives(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}

define float @nan(float %x) {
  %r = fmul float %x, 0x7FF4000000000000
  ret float %r
}

define float @broken_promise(float %x) {
  %r = fadd ninf float %x, 0x7FF0000000000000
  ret float %r
}

define float @finite_times_zero(i8 %n) {
  %x = uitofp i8 %n to float
  %r = fmul float %x, -0.0
  ret float %r
}

define i1 @magnitude(float %x) {
  %a = call float @llvm.fabs.f32(float %x)
  %r = fcmp olt float %a, 0.0
  ret i1 %r
}

define i1 @magnitude_may_be_nan(float %x) {
  %a = call float @llvm.fabs.f32(float %x)
  %r = fcmp oge float %a, 0.0
  ret i1 %r
}

define i1 @clamped(float %x) {
  %a = call float @llvm.minnum.f32(float %x, float 1.0)
  %r = fcmp olt float %a, 2.0
  ret i1 %r
}

define float @minimum_with_infinity(float %x) {
  %r = call float @llvm.minimum.f32(float %x, float 0x7FF0000000000000)
  ret float %r
}

define float @exact_in_any_mode() strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float 1.0, float 2.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}

define float @depends_on_mode() strictfp {
  %r = call float @llvm.experimental.constrained.fdiv.f32(float 1.0, float 3.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}

define float @rounding_down_shows_zero(float %x) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %x, float -0.0, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  ret float %r
}

define float @root_is_not_negative_zero(i8 %n) strictfp {
  %x = call float @llvm.experimental.constrained.uitofp.f32.i8(i8 %n, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %root = call float @llvm.experimental.constrained.sqrt.f32(float %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %r = call nnan float @llvm.experimental.constrained.fsub.f32(float %root, float -0.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %r
}
