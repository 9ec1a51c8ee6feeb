; Proved.

define i32 @src(i8 %x) {
  %wide = zext i8 %x to i32
  %r = mul i32 %wide, 4
  ret i32 %r
}
define i32 @tgt(i8 %x) {
  %wide = zext i8 %x to i32
  %r = shl nuw i32 %wide, 2
  ret i32 %r
}

define i8 @src_twice(i8 %x) {
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_twice(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

; Wrong, by the solver.

define i1 @src_wraps(i8 %x, ptr %unused) {
  %next = add i8 %x, 1
  %r = icmp sgt i8 %next, %x
  ret i1 %r
}
define i1 @tgt_wraps(i8 %x, ptr %unused) {
  ret i1 true
}

; Wrong, by running both.

define float @src_zero(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}
define float @tgt_zero(float %x) {
  ret float %x
}

define i8 @src_alias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_alias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

define void @src_stores(ptr %p) {
  store i16 1, ptr %p
  ret void
}
define void @tgt_stores(ptr %p) {
  store i16 2, ptr %p
  ret void
}

define i8 @src_loop() {
  ret i8 0
}
define i8 @tgt_loop() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 1, %entry ], [ %next, %loop ]
  %next = sub i8 %i, 1
  %q = udiv i8 8, %i
  br label %loop
}

; Not decided.

define float @src_negated(float %x) {
  %r = fmul float %x, -1.0
  ret float %r
}
define float @tgt_negated(float %x) {
  %r = fneg float %x
  ret float %r
}

; No run shows that a loop never ends.
define void @src_slow() {
  ret void
}
define void @tgt_slow() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

declare void @show(float)
define void @src_unknown(float %x) {
  call void @show(float %x)
  ret void
}
define void @tgt_unknown(float %x) {
  ret void
}

; No pairs.

define void @src_alone() {
  ret void
}
define void @tgt_orphan() {
  ret void
}
define void @src_declared() {
  ret void
}
declare void @tgt_declared()
define void @src_narrow(i8 %x) {
  ret void
}
define void @tgt_narrow(i16 %x) {
  ret void
}
declare void @src_helper()

; Too hard for the solver. It stays last.

define i32 @src_hard(i32 %x, i32 %y, i32 %z) {
  %q = udiv i32 %x, %y
  %r = udiv i32 %q, %z
  ret i32 %r
}
define i32 @tgt_hard(i32 %x, i32 %y, i32 %z) {
  %q = udiv i32 %x, %z
  %r = udiv i32 %q, %y
  ret i32 %r
}
