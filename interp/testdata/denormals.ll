; 0x3800000000000000 is half of the least normal float, 0x3810000000000000.

; @kept(0x3800000000000000) = true
define i1 @kept(float %x) {
  %r = fcmp ogt float %x, 0.0
  ret i1 %r
}

; @input(0x3800000000000000) = false
; @input(0x3810000000000000) = true
define i1 @input(float %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = fcmp ogt float %x, 0.0
  ret i1 %r
}

; @output(0xB810000000000000) = -2147483648
define i32 @output(float %x) "denormal-fp-math"="preserve-sign,ieee" {
  %half = fmul float %x, 0.5
  %bits = bitcast float %half to i32
  ret i32 %bits
}

; @signless(0xB800000000000000) = 0
define i32 @signless(float %x) "denormal-fp-math-f32"="positive-zero" {
  %down = call float @llvm.floor.f32(float %x)
  %bits = bitcast float %down to i32
  ret i32 %bits
}

; @other_type(0x0000000000000001) = true
define i1 @other_type(double %x) "denormal-fp-math-f32"="positive-zero" {
  %r = fcmp ogt double %x, 0.0
  ret i1 %r
}

; @only_bits(0x3800000000000000) = 4194304
define i32 @only_bits(float %x) "denormal-fp-math"="preserve-sign" {
  %minus = fneg float %x
  %plus = call float @llvm.fabs.f32(float %minus)
  %bits = bitcast float %plus to i32
  ret i32 %bits
}
