; RUN: optplay -passes=slp-vectorizer
target triple = "x86_64-unknown-linux-gnu"

; The lanes are loaded in one order and stored in another.
define void @rev4(ptr noalias %o, ptr %a) {
entry:
  %arrayidx = getelementptr i8, ptr %a, i64 12
  %0 = load i32, ptr %arrayidx, align 4
  store i32 %0, ptr %o, align 4
  %arrayidx2 = getelementptr i8, ptr %a, i64 8
  %1 = load i32, ptr %arrayidx2, align 4
  %arrayidx3 = getelementptr i8, ptr %o, i64 4
  store i32 %1, ptr %arrayidx3, align 4
  %arrayidx4 = getelementptr i8, ptr %a, i64 4
  %2 = load i32, ptr %arrayidx4, align 4
  %arrayidx5 = getelementptr i8, ptr %o, i64 8
  store i32 %2, ptr %arrayidx5, align 4
  %3 = load i32, ptr %a, align 4
  %arrayidx7 = getelementptr i8, ptr %o, i64 12
  store i32 %3, ptr %arrayidx7, align 4
  ret void
}

; A lane that other code needs is extracted.
define i64 @keep(ptr noalias %o, ptr %a) {
entry:
  %0 = load i64, ptr %a, align 8
  %add = add nsw i64 %0, 1
  %arrayidx1 = getelementptr i8, ptr %a, i64 8
  %1 = load i64, ptr %arrayidx1, align 8
  %add2 = add nsw i64 %1, 2
  store i64 %add, ptr %o, align 8
  %arrayidx4 = getelementptr i8, ptr %o, i64 8
  store i64 %add2, ptr %arrayidx4, align 8
  ret i64 %add
}

; Two operations alternate.
define void @addsub(ptr noalias %o, ptr %a, ptr %b) {
entry:
  %0 = load double, ptr %a, align 8
  %1 = load double, ptr %b, align 8
  %sub = fsub double %0, %1
  store double %sub, ptr %o, align 8
  %arrayidx3 = getelementptr i8, ptr %a, i64 8
  %2 = load double, ptr %arrayidx3, align 8
  %arrayidx4 = getelementptr i8, ptr %b, i64 8
  %3 = load double, ptr %arrayidx4, align 8
  %add = fadd double %2, %3
  %arrayidx5 = getelementptr i8, ptr %o, i64 8
  store double %add, ptr %arrayidx5, align 8
  ret void
}

; Values repeat among the lanes.
define void @grow(ptr %r, i32 %d) {
entry:
  %0 = load i32, ptr %r, align 4
  %sub = sub nsw i32 %0, %d
  store i32 %sub, ptr %r, align 4
  %y = getelementptr i8, ptr %r, i64 4
  %1 = load i32, ptr %y, align 4
  %sub1 = sub nsw i32 %1, %d
  store i32 %sub1, ptr %y, align 4
  %mul = shl nsw i32 %d, 1
  %w = getelementptr i8, ptr %r, i64 8
  %2 = load i32, ptr %w, align 4
  %add = add nsw i32 %2, %mul
  store i32 %add, ptr %w, align 4
  %h = getelementptr i8, ptr %r, i64 12
  %3 = load i32, ptr %h, align 4
  %add3 = add nsw i32 %3, %mul
  store i32 %add3, ptr %h, align 4
  ret void
}

; The members of an aggregate are a seed too.
define { double, double } @mid(double %a.coerce0, double %a.coerce1, double %b.coerce0, double %b.coerce1) {
entry:
  %add = fadd double %a.coerce0, %b.coerce0
  %div = fmul double %add, 5.000000e-01
  %add5 = fadd double %a.coerce1, %b.coerce1
  %div6 = fmul double %add5, 5.000000e-01
  %.fca.0.insert = insertvalue { double, double } poison, double %div, 0
  %.fca.1.insert = insertvalue { double, double } %.fca.0.insert, double %div6, 1
  ret { double, double } %.fca.1.insert
}

; And so are the elements of a vector.
define <4 x i32> @fromp(ptr %p, ptr %q) {
entry:
  %0 = load i32, ptr %p, align 4
  %1 = load i32, ptr %q, align 4
  %add = add nsw i32 %1, %0
  %vecinit = insertelement <4 x i32> poison, i32 %add, i64 0
  %arrayidx2 = getelementptr i8, ptr %p, i64 4
  %2 = load i32, ptr %arrayidx2, align 4
  %arrayidx3 = getelementptr i8, ptr %q, i64 4
  %3 = load i32, ptr %arrayidx3, align 4
  %add4 = add nsw i32 %3, %2
  %vecinit5 = insertelement <4 x i32> %vecinit, i32 %add4, i64 1
  %arrayidx6 = getelementptr i8, ptr %p, i64 8
  %4 = load i32, ptr %arrayidx6, align 4
  %arrayidx7 = getelementptr i8, ptr %q, i64 8
  %5 = load i32, ptr %arrayidx7, align 4
  %add8 = add nsw i32 %5, %4
  %vecinit9 = insertelement <4 x i32> %vecinit5, i32 %add8, i64 2
  %arrayidx10 = getelementptr i8, ptr %p, i64 12
  %6 = load i32, ptr %arrayidx10, align 4
  %arrayidx11 = getelementptr i8, ptr %q, i64 12
  %7 = load i32, ptr %arrayidx11, align 4
  %add12 = add nsw i32 %7, %6
  %vecinit13 = insertelement <4 x i32> %vecinit9, i32 %add12, i64 3
  ret <4 x i32> %vecinit13
}

; Two sums go round a loop in one phi.
define { double, double } @centroid(ptr %p, i32 %n) {
entry:
  %cmp9 = icmp sgt i32 %n, 0
  br i1 %cmp9, label %for.body.preheader, label %for.cond.cleanup

for.body.preheader:
  %wide.trip.count = zext nneg i32 %n to i64
  br label %for.body

for.cond.cleanup:
  %retval.sroa.6.0.lcssa = phi double [ 0.000000e+00, %entry ], [ %add5, %for.body ]
  %retval.sroa.0.0.lcssa = phi double [ 0.000000e+00, %entry ], [ %add, %for.body ]
  %conv = sitofp i32 %n to double
  %div = fdiv double %retval.sroa.0.0.lcssa, %conv
  %div9 = fdiv double %retval.sroa.6.0.lcssa, %conv
  %.fca.0.insert = insertvalue { double, double } poison, double %div, 0
  %.fca.1.insert = insertvalue { double, double } %.fca.0.insert, double %div9, 1
  ret { double, double } %.fca.1.insert

for.body:
  %indvars.iv = phi i64 [ 0, %for.body.preheader ], [ %indvars.iv.next, %for.body ]
  %retval.sroa.0.011 = phi double [ 0.000000e+00, %for.body.preheader ], [ %add, %for.body ]
  %retval.sroa.6.010 = phi double [ 0.000000e+00, %for.body.preheader ], [ %add5, %for.body ]
  %arrayidx = getelementptr [2 x double], ptr %p, i64 %indvars.iv
  %0 = load double, ptr %arrayidx, align 8
  %add = fadd double %retval.sroa.0.011, %0
  %y = getelementptr i8, ptr %arrayidx, i64 8
  %1 = load double, ptr %y, align 8
  %add5 = fadd double %retval.sroa.6.010, %1
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}

; Pointers are elements like any other.
define void @swapv(ptr %a, ptr %b) {
entry:
  %0 = load ptr, ptr %a, align 8
  %1 = load ptr, ptr %b, align 8
  store ptr %1, ptr %a, align 8
  store ptr %0, ptr %b, align 8
  %e = getelementptr i8, ptr %a, i64 8
  %2 = load ptr, ptr %e, align 8
  %e5 = getelementptr i8, ptr %b, i64 8
  %3 = load ptr, ptr %e5, align 8
  store ptr %3, ptr %e, align 8
  store ptr %2, ptr %e5, align 8
  %c = getelementptr i8, ptr %a, i64 16
  %4 = load ptr, ptr %c, align 8
  %c8 = getelementptr i8, ptr %b, i64 16
  %5 = load ptr, ptr %c8, align 8
  store ptr %5, ptr %c, align 8
  store ptr %4, ptr %c8, align 8
  ret void
}

; Comparisons end in a reduction of conditions.
define i32 @all4(ptr %a, ptr %b) {
entry:
  %0 = load i32, ptr %a, align 4
  %1 = load i32, ptr %b, align 4
  %cmp = icmp eq i32 %0, %1
  %arrayidx2 = getelementptr i8, ptr %a, i64 4
  %2 = load i32, ptr %arrayidx2, align 4
  %arrayidx3 = getelementptr i8, ptr %b, i64 4
  %3 = load i32, ptr %arrayidx3, align 4
  %cmp4 = icmp eq i32 %2, %3
  %and7 = and i1 %cmp, %cmp4
  %arrayidx6 = getelementptr i8, ptr %a, i64 8
  %4 = load i32, ptr %arrayidx6, align 4
  %arrayidx7 = getelementptr i8, ptr %b, i64 8
  %5 = load i32, ptr %arrayidx7, align 4
  %cmp8 = icmp eq i32 %4, %5
  %and108 = and i1 %and7, %cmp8
  %arrayidx11 = getelementptr i8, ptr %a, i64 12
  %6 = load i32, ptr %arrayidx11, align 4
  %arrayidx12 = getelementptr i8, ptr %b, i64 12
  %7 = load i32, ptr %arrayidx12, align 4
  %cmp13 = icmp eq i32 %6, %7
  %and159 = and i1 %and108, %cmp13
  %and15 = zext i1 %and159 to i32
  ret i32 %and15
}
