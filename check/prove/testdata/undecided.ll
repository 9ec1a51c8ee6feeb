; The line above each pair is part of the reason why it is not decided.
declare i32 @abs(i32)
declare void @use(i32)

; EXPECT: it has a loop
define i32 @src_loop(i32 %x, i32 %y) {
entry:
  br label %again
again:
  br label %again
}
define i32 @tgt_loop(i32 %x, i32 %y) {
  ret i32 0
}

; EXPECT: it uses floating point
define float @src_float(float %x) {
  ret float %x
}
define float @tgt_float(float %x) {
  ret float %x
}

; EXPECT: it uses memory
define i32 @src_memory(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_memory(ptr %p) {
  ret i32 0
}

; EXPECT: it calls @abs
define i32 @src_library(i32 %x, i32 %y) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
define i32 @tgt_library(i32 %x, i32 %y) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 true)
  ret i32 %r
}

; EXPECT: different types
define i32 @src_types(i32 %x, i32 %y) {
  ret i32 %x
}
define i32 @tgt_types(i32 %x) {
  ret i32 %x
}

; EXPECT: the solver gave up
define i64 @src_hard(i64 %x, i64 %y) {
  %a = and i64 %x, %y
  %o = or i64 %x, %y
  %p = mul i64 %a, %o
  %b = xor i64 %a, %x
  %c = xor i64 %a, %y
  %q = mul i64 %b, %c
  %r = add i64 %p, %q
  ret i64 %r
}
define i64 @tgt_hard(i64 %x, i64 %y) {
  %r = mul i64 %x, %y
  ret i64 %r
}

; EXPECT: gates
define i4096 @src_huge(i4096 %x, i4096 %y) {
  %r = udiv i4096 %x, %y
  ret i4096 %r
}
define i4096 @tgt_huge(i4096 %x, i4096 %y) {
  ret i4096 %x
}

; EXPECT: that may be undef
define i32 @src_thaw_undef(i32 %x, i32 %y) {
  %r = freeze i32 undef
  ret i32 %r
}
define i32 @tgt_thaw_undef(i32 %x, i32 %y) {
  ret i32 undef
}

; EXPECT: that may be undef
define i32 @src_undef_twice(i32 %x, i32 %y) {
  ret i32 0
}
define i32 @tgt_undef_twice(i32 %x, i32 %y) {
  %u = and i32 undef, 1
  %r = xor i32 %u, %u
  ret i32 %r
}

; EXPECT: that may be undef
define i32 @src_source_undef_twice(i32 %x, i32 %y) {
  %u = and i32 undef, 1
  %r = xor i32 %u, %u
  ret i32 %r
}
define i32 @tgt_source_undef_twice(i32 %x, i32 %y) {
  ret i32 1
}

declare void @act(i8)
declare i8 @look(i8) memory(read)

; EXPECT: asks more of its argument 1
define i8 @src_unused_pointer(ptr %p) {
  ret i8 0
}
define i8 @tgt_unused_pointer(ptr dereferenceable(4) %p) {
  ret i8 0
}

; EXPECT: does not confirm
define void @src_call_gains_nounwind(i8 %x) {
  call void @act(i8 %x)
  ret void
}
define void @tgt_call_gains_nounwind(i8 %x) {
  call void @act(i8 %x) nounwind
  ret void
}

; EXPECT: promises more of what a call of @look does
define i8 @src_call_reads_less(i8 %x) {
  %r = call i8 @look(i8 %x)
  ret i8 %r
}
define i8 @tgt_call_reads_less(i8 %x) {
  %r = call i8 @look(i8 %x) memory(none)
  ret i8 %r
}
