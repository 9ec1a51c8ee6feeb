; RUN: optplay -passes=slp-vectorizer
target triple = "x86_64-unknown-linux-gnu"

; Two gathers share one load.
define void @mat2(ptr noalias %o, ptr %a, ptr %b) "target-cpu"="x86-64-v3" {
entry:
  %0 = load double, ptr %a, align 8
  %1 = load double, ptr %b, align 8
  %arrayidx2 = getelementptr i8, ptr %a, i64 8
  %2 = load double, ptr %arrayidx2, align 8
  %arrayidx3 = getelementptr i8, ptr %b, i64 16
  %3 = load double, ptr %arrayidx3, align 8
  %mul4 = fmul double %2, %3
  %4 = call double @llvm.fmuladd.f64(double %0, double %1, double %mul4)
  store double %4, ptr %o, align 8
  %arrayidx7 = getelementptr i8, ptr %b, i64 8
  %5 = load double, ptr %arrayidx7, align 8
  %arrayidx9 = getelementptr i8, ptr %b, i64 24
  %6 = load double, ptr %arrayidx9, align 8
  %mul10 = fmul double %2, %6
  %7 = call double @llvm.fmuladd.f64(double %0, double %5, double %mul10)
  %arrayidx11 = getelementptr i8, ptr %o, i64 8
  store double %7, ptr %arrayidx11, align 8
  %arrayidx12 = getelementptr i8, ptr %a, i64 16
  %8 = load double, ptr %arrayidx12, align 8
  %arrayidx14 = getelementptr i8, ptr %a, i64 24
  %9 = load double, ptr %arrayidx14, align 8
  %mul16 = fmul double %3, %9
  %10 = call double @llvm.fmuladd.f64(double %8, double %1, double %mul16)
  %arrayidx17 = getelementptr i8, ptr %o, i64 16
  store double %10, ptr %arrayidx17, align 8
  %mul22 = fmul double %6, %9
  %11 = call double @llvm.fmuladd.f64(double %8, double %5, double %mul22)
  %arrayidx23 = getelementptr i8, ptr %o, i64 24
  store double %11, ptr %arrayidx23, align 8
  ret void
}
