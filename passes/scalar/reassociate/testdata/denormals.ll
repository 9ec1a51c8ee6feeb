; RUN: optplay -passes=reassociate

; DIFFERS: opt-22 gives x - y * 0.5. For x = -0.0 and a tiny y that is -0.0, where the sum is +0.0.
define float @sign_of_tiny_product(float %x, float %y) "denormal-fp-math"="positive-zero" {
  %p = fmul float %y, -0.5
  %r = fadd float %x, %p
  ret float %r
}
