; RUN: optplay -passes=sink

declare i32 @may_throw(i32) memory(none) willreturn
declare void @free(ptr)
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)

define i32 @chain(i1 %c, i32 %x, ptr %p, ptr noalias %apart) {
entry:
  %loaded = load i32, ptr %p
  %quotient = sdiv i32 %loaded, %x
  store i32 0, ptr %apart
  br i1 %c, label %used, label %unused
used:
  ret i32 %quotient
unused:
  ret i32 0
}

define i32 @overwritten(i1 %c, ptr %p, ptr %q) {
entry:
  %loaded = load i32, ptr %p
  store i32 0, ptr %q
  %thrown = call i32 @may_throw(i32 1)
  br i1 %c, label %used, label %unused
used:
  %sum = add i32 %loaded, %thrown
  ret i32 %sum
unused:
  ret i32 0
}

define i32 @past_a_join(i1 %c, i32 %x, ptr %p) {
entry:
  %square = mul i32 %x, %x
  %loaded = load i32, ptr %p
  br i1 %c, label %write, label %join
write:
  store i32 0, ptr %p
  br label %join
join:
  %sum = add i32 %square, %loaded
  ret i32 %sum
}

define void @up_to_a_loop(i1 %c, i32 %x, ptr %p) {
entry:
  %square = mul i32 %x, %x
  br i1 %c, label %before, label %exit
before:
  br label %loop
loop:
  store i32 %square, ptr %p
  br i1 %c, label %exit, label %loop
exit:
  ret void
}

define i32 @for_one_edge(i1 %c, i32 %x) {
entry:
  %square = mul i32 %x, %x
  br i1 %c, label %used, label %join
used:
  br label %join
join:
  %result = phi i32 [ %square, %used ], [ 0, %entry ]
  ret i32 %result
}

; DIFFERS: opt moves the load below the call that frees its memory.
define i32 @invariant_until_freed(i1 %c, ptr %p) {
entry:
  %loaded = load i32, ptr %p, !invariant.load !{}
  br i1 %c, label %release, label %join
release:
  call void @free(ptr %p)
  br label %join
join:
  ret i32 %loaded
}

; DIFFERS: opt moves the alloca to where restoring the stack frees it.
define i32 @saved_stack(i32 %n) {
entry:
  %array = alloca i32, i32 %n
  %saved = call ptr @llvm.stacksave.p0()
  br label %next
next:
  store i32 1, ptr %array
  call void @llvm.stackrestore.p0(ptr %saved)
  %loaded = load i32, ptr %array
  ret i32 %loaded
}

; DIFFERS: opt moves the freeze into a cycle with two entries, where it may choose anew each time.
define void @frozen_once(i1 %c, i1 %d, i32 %x, ptr %p) {
entry:
  %frozen = freeze i32 %x
  br i1 %c, label %one, label %other
one:
  store volatile i32 %frozen, ptr %p
  br i1 %d, label %other, label %exit
other:
  br label %one
exit:
  ret void
}
