; RUN: optplay -passes=gvn

@text = constant [4 x i8] c"abcd"
@counter = global i32 0
declare void @unknown()
declare void @may_exit() memory(none)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define i8 @part_of_a_store(ptr %p, float %f) {
  store float %f, ptr %p
  %q = getelementptr i8, ptr %p, i64 2
  %v = load i8, ptr %q
  ret i8 %v
}

define i32 @filled_and_copied(ptr noalias %p, ptr noalias %q, i8 %byte) {
  call void @llvm.memset.p0.i64(ptr %p, i8 %byte, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr @text, i64 4, i1 false)
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %r = add i32 %a, %b
  ret i32 %r
}

define void @must_stay(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %atomic = load atomic i32, ptr %p unordered, align 4
  %volatile = load volatile i32, ptr %p
  store i32 %atomic, ptr %q, align 1
  %overwritten = load i32, ptr %p
  store volatile i32 %overwritten, ptr %q
  %wider = load i64, ptr %q
  store volatile i64 %wider, ptr %p
  ret void
}

define i32 @selected(i1 %c, ptr %p, ptr %q) {
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %sum = add i32 %a, %b
  %which = select i1 %c, ptr %p, ptr %q
  %v = load i32, ptr %which
  %r = add i32 %sum, %v
  ret i32 %r
}

define void @previous_element(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %from = getelementptr i32, ptr %p, i64 %i
  %to = getelementptr i32, ptr %p, i64 %next
  %v = load i32, ptr %from
  %w = mul i32 %v, 3
  store i32 %w, ptr %to
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define i32 @critical_edge(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @not_above_an_exit(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %p
  br label %join
join:
  call void @may_exit()
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @rarely_overwritten() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %v = load i32, ptr @counter
  %rare = icmp eq i32 %v, 0
  br i1 %rare, label %call, label %latch
call:
  call void @unknown()
  br label %latch
latch:
  %next = add i32 %i, %v
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}
