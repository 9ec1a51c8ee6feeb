; RUN: optplay -passes=slp-vectorizer
target triple = "x86_64-unknown-linux-gnu"

define void @from_dead_block(ptr %p, double %x, double %y) {
entry:
  br label %join
dead:
  %a = fadd double %a, 1.0
  %b = fadd double %b, 2.0
  br label %join
join:
  %first = phi double [ 1.0, %entry ], [ %a, %dead ]
  %second = phi double [ 2.0, %entry ], [ %b, %dead ]
  call void @use(double %first, double %second)
  ret void
}

; DIFFERS: opt packs the phis, with poison for the edge that is never taken.
define void @stored(ptr %p) {
entry:
  br label %join
dead:
  %a = fadd double %a, 1.0
  %b = fadd double %b, 2.0
  br label %join
join:
  %first = phi double [ 1.0, %entry ], [ %a, %dead ]
  %second = phi double [ 2.0, %entry ], [ %b, %dead ]
  store double %first, ptr %p
  %q = getelementptr double, ptr %p, i64 1
  store double %second, ptr %q
  ret void
}

declare void @use(double, double)
