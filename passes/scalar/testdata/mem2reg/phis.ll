; RUN: optplay -passes=mem2reg

; %scratch is dead at the loop's header, so it gets no phi there.
define i32 @sum(i32 %n) {
entry:
  %total = alloca i32
  %i = alloca i32
  %scratch = alloca i32
  store i32 0, ptr %total
  store i32 0, ptr %i
  store i32 0, ptr %scratch
  br label %test
test:
  %i1 = load i32, ptr %i
  %more = icmp slt i32 %i1, %n
  br i1 %more, label %body, label %done
body:
  store i32 %i1, ptr %scratch
  %s = load i32, ptr %scratch
  %t = load i32, ptr %total
  %t1 = add i32 %t, %s
  store i32 %t1, ptr %total
  %i2 = add i32 %i1, 1
  store i32 %i2, ptr %i
  br label %test
done:
  %result = load i32, ptr %total
  ret i32 %result
}

define i32 @repeated_and_dead_edges(i32 %x) {
entry:
  %v = alloca i32
  store i32 1, ptr %v
  switch i32 %x, label %other [ i32 0, label %join
                                i32 1, label %join ]
other:
  store i32 2, ptr %v
  br label %join
dead:
  store i32 3, ptr %v
  br label %join
join:
  %r = load i32, ptr %v
  ret i32 %r
}

; One block, but the load sees the store of the trip before.
define void @load_before_store(i1 %c, ptr %out) {
entry:
  %v = alloca i8
  br label %loop
loop:
  %old = load i8, ptr %v
  %new = add i8 %old, 1
  store i8 %new, ptr %v
  store i8 %old, ptr %out
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; %x may be poison, which is worse than the undef that the other path reads.
define i32 @maybe_uninitialized(i1 %c, i32 %x) {
entry:
  %v = alloca i32
  br i1 %c, label %set, label %join
set:
  store i32 %x, ptr %v
  br label %join
join:
  %r = load i32, ptr %v
  ret i32 %r
}

define i32 @address_in_a_variable() {
  %v = alloca i32
  %p = alloca ptr
  store ptr %v, ptr %p
  %q = load ptr, ptr %p
  store i32 5, ptr %q
  %r = load i32, ptr %v
  ret i32 %r
}
