; RUN: optplay -passes=slp-vectorizer
; Two lanes that do the same, though one has its operands the other way round.
target triple = "x86_64-unknown-linux-gnu"

define void @scale(ptr noalias %to, ptr %from) {
  %from1 = getelementptr i8, ptr %from, i64 8
  %to1 = getelementptr i8, ptr %to, i64 8
  %x0 = load double, ptr %from
  %y0 = fmul nnan double %x0, 2.0
  store double %y0, ptr %to
  %x1 = load double, ptr %from1
  %y1 = fmul double 3.0, %x1
  store double %y1, ptr %to1
  ret void
}
