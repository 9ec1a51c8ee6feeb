; RUN: optplay -passes=gvn-hoist

declare void @effect()
declare float @llvm.fabs.f32(float)

define i32 @chain(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %then, label %else
then:
  %sum = add nsw i32 %x, %y
  %triple = mul nsw i32 %sum, 3
  ret i32 %triple
else:
  %commuted = add i32 %y, %x
  %again = mul nsw i32 %commuted, 3
  %less = sub i32 %again, 1
  ret i32 %less
}

define float @load_call_store(i1 %c, ptr %a, ptr noalias %out, i64 %i) {
entry:
  br i1 %c, label %then, label %else
then:
  %p = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %p, align 8, !noundef !{}
  %size = call float @llvm.fabs.f32(float %x)
  store float %size, ptr %out
  ret float 0.0
else:
  %q = getelementptr float, ptr %a, i64 %i
  %y = load float, ptr %q, align 4
  %magnitude = call float @llvm.fabs.f32(float %y)
  store float %magnitude, ptr %out
  ret float %y
}

define i32 @two_levels(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %c, label %inner, label %right
inner:
  br i1 %d, label %left, label %middle
left:
  %a = udiv i32 100, %x
  ret i32 %a
middle:
  %b = udiv i32 100, %x
  ret i32 %b
right:
  %e = udiv i32 100, %x
  ret i32 %e
}

define i32 @not_on_every_edge(i32 %k, i32 %x) {
entry:
  switch i32 %k, label %none [ i32 0, label %one  i32 1, label %two ]
one:
  %a = udiv i32 100, %x
  ret i32 %a
two:
  %b = udiv i32 100, %x
  ret i32 %b
none:
  ret i32 0
}

define i32 @may_exit_first(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @effect()
  %a = udiv i32 100, %x
  ret i32 %a
else:
  %b = udiv i32 100, %x
  ret i32 %b
}

define i32 @overwritten(i1 %c, ptr %p, ptr %q, ptr noalias %apart) {
entry:
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %q
  %a = load i32, ptr %p
  %passes = load i32, ptr %apart
  %sum = add i32 %a, %passes
  ret i32 %sum
else:
  %b = load i32, ptr %p
  %twin = load i32, ptr %apart
  %difference = sub i32 %b, %twin
  ret i32 %difference
}

define i32 @read_first(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %then, label %else
then:
  %old = load i32, ptr %q
  store i32 1, ptr %p
  ret i32 %old
else:
  store i32 1, ptr %p
  ret i32 0
}

define i32 @written_before_the_join(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %join
then:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  br label %join
join:
  %now = load i32, ptr %p
  ret i32 %now
}

; DIFFERS: opt leaves nsw on %promised, which makes the product poison on the path that used %plain.
define i32 @equal_operands(i1 %c, i32 %x) {
entry:
  %promised = add nsw i32 %x, 1
  %plain = add i32 %x, 1
  br i1 %c, label %then, label %else
then:
  %a = mul i32 %promised, 3
  ret i32 %a
else:
  %b = mul i32 %plain, 3
  br label %again
again:
  ret i32 %b
}

; DIFFERS: opt takes two freezes of one value to be equal, though each may choose for itself.
define i32 @two_freezes(i1 %c, i32 %x) {
entry:
  %first = freeze i32 %x
  %second = freeze i32 %x
  br i1 %c, label %then, label %else
then:
  %a = mul i32 %first, 3
  %also = sub i32 %a, %first
  ret i32 %also
else:
  %b = mul i32 %second, 3
  %too = sub i32 %second, %b
  ret i32 %too
}
