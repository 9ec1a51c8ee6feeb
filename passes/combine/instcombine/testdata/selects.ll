; RUN: optplay -passes=instcombine

declare void @work()

define i32 @unless(i1 %c, i32 %x, i32 %y) {
  %not = xor i1 %c, true
  %r = select i1 %not, i32 %x, i32 %y
  ret i32 %r
}

define i32 @stricter_first(i32 %n, i32 %x, i32 %y, i32 %z) {
  %few = icmp ult i32 %n, 3
  %some = icmp ult i32 %n, 30
  %inner = select i1 %some, i32 %x, i32 %y
  %r = select i1 %few, i32 %inner, i32 %z
  ret i32 %r
}

define i32 @bound_is_an_arm(i32 %n, i32 %x) {
  %below = icmp slt i32 %n, 10
  %r = select i1 %below, i32 %x, i32 9
  ret i32 %r
}

define i32 @known_in_arm(i32 %n, i32 %x) {
  %is = icmp eq i32 %n, 6
  %triple = mul i32 %n, 3
  %r = select i1 %is, i32 %triple, i32 %x
  ret i32 %r
}

define i32 @either_factor(i1 %c, i32 %x, i32 %y, i32 %z) {
  %a = mul i32 %x, %y
  %b = mul i32 %x, %z
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define ptr @maybe_advance(i1 %c, ptr %p, i64 %n) {
  %further = getelementptr i32, ptr %p, i64 %n
  %r = select i1 %c, ptr %further, ptr %p
  ret ptr %r
}

define i32 @already_branched(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %busy, label %done
busy:
  call void @work()
  br label %done
done:
  %r = select i1 %c, i32 %x, i32 %y
  ret i32 %r
}

define i32 @limit_choice(i1 %c, i32 %x) {
  %wanted = select i1 %c, i32 500, i32 %x
  %r = call i32 @llvm.umin.i32(i32 %wanted, i32 80)
  ret i32 %r
}
