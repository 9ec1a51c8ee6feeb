; RUN: optplay -passes=slp-vectorizer
target triple = "arm64-apple-macosx14"

; The last byte is taken as a shift by nothing.
define void @be32(ptr %p, i32 %v) {
entry:
  %shr = lshr i32 %v, 24
  %conv = trunc nuw i32 %shr to i8
  store i8 %conv, ptr %p, align 1
  %shr1 = lshr i32 %v, 16
  %conv2 = trunc i32 %shr1 to i8
  %arrayidx3 = getelementptr i8, ptr %p, i64 1
  store i8 %conv2, ptr %arrayidx3, align 1
  %shr4 = lshr i32 %v, 8
  %conv5 = trunc i32 %shr4 to i8
  %arrayidx6 = getelementptr i8, ptr %p, i64 2
  store i8 %conv5, ptr %arrayidx6, align 1
  %conv7 = trunc i32 %v to i8
  %arrayidx8 = getelementptr i8, ptr %p, i64 3
  store i8 %conv7, ptr %arrayidx8, align 1
  ret void
}

; A shift is taken as a multiplication.
define void @mult(ptr %a, i32 %k) {
entry:
  store i32 %k, ptr %a, align 4
  %0 = shl i32 %k, 1
  %arrayidx.1 = getelementptr i8, ptr %a, i64 4
  store i32 %0, ptr %arrayidx.1, align 4
  %1 = mul i32 %k, 3
  %arrayidx.2 = getelementptr i8, ptr %a, i64 8
  store i32 %1, ptr %arrayidx.2, align 4
  %2 = shl i32 %k, 2
  %arrayidx.3 = getelementptr i8, ptr %a, i64 12
  store i32 %2, ptr %arrayidx.3, align 4
  ret void
}

; The two operands of a comparison are a seed.
define i32 @inside(ptr %p, ptr %q, ptr %r) {
entry:
  %0 = load double, ptr %p, align 8
  %1 = load double, ptr %q, align 8
  %sub = fsub double %0, %1
  %y = getelementptr i8, ptr %r, i64 8
  %2 = load double, ptr %y, align 8
  %y2 = getelementptr i8, ptr %q, i64 8
  %3 = load double, ptr %y2, align 8
  %sub3 = fsub double %2, %3
  %mul = fmul double %sub, %sub3
  %y4 = getelementptr i8, ptr %p, i64 8
  %4 = load double, ptr %y4, align 8
  %sub6 = fsub double %4, %3
  %5 = load double, ptr %r, align 8
  %sub9 = fsub double %5, %1
  %mul10 = fmul double %sub6, %sub9
  %cmp = fcmp ogt double %mul, %mul10
  %conv = zext i1 %cmp to i32
  ret i32 %conv
}
