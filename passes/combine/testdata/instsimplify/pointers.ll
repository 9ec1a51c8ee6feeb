; RUN: optplay -passes=instsimplify
target datalayout = "p:64:64"
; Addresses and constant memory.

@zeros = constant [8 x i8] zeroinitializer

declare noalias ptr @allocate()

define ptr @zero_offset(ptr %p) {
  %r = getelementptr [4 x i8], ptr %p, i64 0, i64 0
  ret ptr %r
}

define i64 @difference(ptr %p) {
  %q = getelementptr inbounds i32, ptr %p, i64 3
  %a = ptrtoint ptr %q to i64
  %b = ptrtoint ptr %p to i64
  %r = sub i64 %a, %b
  ret i64 %r
}

define ptr @distance_to_another_object(ptr %p, ptr %q) {
  %a = ptrtoint ptr %q to i64
  %b = ptrtoint ptr %p to i64
  %d = sub i64 %a, %b
  %r = getelementptr i8, ptr %p, i64 %d
  ret ptr %r
}

define i1 @one_base(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 -1
  %r = icmp ult ptr %q, %p
  ret i1 %r
}

define i1 @offset_may_wrap(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %r = icmp ugt ptr %q, %p
  ret i1 %r
}

define i1 @two_variables() {
  %a = alloca i32
  %b = alloca i32
  %r = icmp eq ptr %a, %b
  ret i1 %r
}

define i1 @past_the_end() {
  %a = alloca i32
  %b = alloca i32
  %end = getelementptr inbounds i32, ptr %a, i64 1
  %r = icmp eq ptr %end, %b
  ret i1 %r
}

define i1 @heap_and_stack() {
  %a = alloca i32
  %b = call ptr @allocate()
  %r = icmp eq ptr %a, %b
  ret i1 %r
}

define i64 @round_trip(i64 %x) {
  %p = inttoptr i64 %x to ptr
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}

define ptr @address_was_cut(ptr %p) {
  %x = ptrtoint ptr %p to i32
  %r = inttoptr i32 %x to ptr
  ret ptr %r
}

define ptr @aligned_already(ptr align 16 %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %r
}

define i8 @uniform(i64 %i) {
  %p = getelementptr i8, ptr @zeros, i64 %i
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @volatile() {
  %r = load volatile i8, ptr @zeros
  ret i8 %r
}
