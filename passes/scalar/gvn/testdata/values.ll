; RUN: optplay -passes=gvn

declare void @use(i32)
declare void @llvm.assume(i1)
declare i32 @peek(ptr) memory(read) nounwind willreturn

define i32 @commuted_loses_nsw(i32 %a, i32 %b) {
  %x = add nsw i32 %a, %b
  %y = add i32 %b, %a
  %r = mul i32 %x, %y
  ret i32 %r
}

define i32 @branch_and_switch(i32 %a, i32 %b) {
entry:
  %is = icmp eq i32 %a, 7
  br i1 %is, label %seven, label %other
seven:
  ret i32 %a
other:
  switch i32 %b, label %shared [ i32 1, label %one
                                 i32 2, label %shared ]
one:
  ret i32 %b
shared:
  ret i32 %b
}

define i32 @after_assume(i32 %a) {
  call void @use(i32 %a)
  %is = icmp eq i32 %a, 3
  call void @llvm.assume(i1 %is)
  ret i32 %a
}

define float @zero_has_two_signs(float %x) {
entry:
  %is = fcmp oeq float %x, 0.0
  br i1 %is, label %yes, label %no
yes:
  ret float %x
no:
  ret float 1.0
}

define void @equal_pointers_may_differ_in_object(ptr %p, ptr %q) {
entry:
  %is = icmp eq ptr %p, %q
  br i1 %is, label %yes, label %no
yes:
  store i8 0, ptr %q
  ret void
no:
  ret void
}

define i32 @dead_edge(i32 %a, i32 %b) {
entry:
  br i1 false, label %never, label %join
never:
  br label %join
join:
  %r = phi i32 [ %a, %never ], [ %b, %entry ]
  ret i32 %r
}

define i32 @reading_calls(ptr %p) {
  %a = call i32 @peek(ptr %p)
  %b = call i32 @peek(ptr %p)
  store i32 %b, ptr %p
  %c = call i32 @peek(ptr %p)
  %r = add i32 %a, %c
  ret i32 %r
}

define i32 @partly_redundant(i1 %c, i32 %a, i32 %b) {
entry:
  br i1 %c, label %then, label %join
then:
  %x = mul i32 %a, %b
  %d = sdiv i32 %a, %b
  call void @use(i32 %x)
  call void @use(i32 %d)
  br label %join
join:
  %y = mul i32 %a, %b
  call void @use(i32 %y)
  %may_trap = sdiv i32 %a, %b
  ret i32 %may_trap
}
