; RUN: optplay -passes=float2int

define i32 @arithmetic(i8 %a, i8 %b) {
  %x = sitofp i8 %a to float
  %y = uitofp i8 %b to float
  %product = fmul float %x, %y
  %negated = fneg float %product
  %sum = fadd float %negated, 3.0
  %r = fptosi float %sum to i32
  ret i32 %r
}

define i1 @comparison(i32 %a) {
  %x = uitofp i32 %a to double
  %less = fcmp ult double %x, 1000.0
  ret i1 %less
}

define i32 @rounds(i32 %a) {
  %x = sitofp i32 %a to float
  %r = fptosi float %x to i32
  ret i32 %r
}

define i32 @fraction(i8 %a) {
  %x = sitofp i8 %a to float
  %half = fmul float %x, 0.5
  %r = fptosi float %half to i32
  ret i32 %r
}

define i32 @escapes(i8 %a, ptr %p) {
  %x = sitofp i8 %a to float
  store float %x, ptr %p
  %r = fptosi float %x to i32
  ret i32 %r
}
