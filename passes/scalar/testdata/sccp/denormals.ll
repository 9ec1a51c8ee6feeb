; RUN: optplay -passes=sccp

define float @input_is_flushed() "denormal-fp-math"="ieee,preserve-sign" {
  %r = fmul float 0xB800000000000000, 4.0
  ret float %r
}

define float @output_is_flushed() "denormal-fp-math"="positive-zero,ieee" {
  %r = fmul float 0xB810000000000000, 0.5
  ret float %r
}

define i1 @decided_at_run_time() "denormal-fp-math"="dynamic" {
  %r = fcmp oeq float 0x3800000000000000, 0.0
  ret i1 %r
}

define double @only_floats_are_flushed() "denormal-fp-math-f32"="preserve-sign" {
  %r = fmul double 0x1, 2.0
  ret double %r
}
