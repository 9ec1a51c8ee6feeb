; RUN: optplay -passes=jump-threading

; The subnormal number equals zero here, so the path from %tiny must not be sent to %other.
define i32 @tiny_is_zero(i1 %c, float %x) "denormal-fp-math"="preserve-sign" {
entry:
  br i1 %c, label %tiny, label %join
tiny:
  br label %join
join:
  %v = phi float [ 0x3800000000000000, %tiny ], [ %x, %entry ]
  %is = fcmp oeq float %v, 0.0
  br i1 %is, label %zero, label %other
zero:
  ret i32 0
other:
  ret i32 1
}
