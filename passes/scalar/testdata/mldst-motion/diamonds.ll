; RUN: optplay -passes=mldst-motion

declare void @mayThrow() memory(none)

define void @twoFields(i1 %c, ptr %p, i32 %x) {
entry:
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  %a = getelementptr inbounds i8, ptr %p, i64 4
  store i32 %x, ptr %a
  br label %join
else:
  %b = getelementptr inbounds i8, ptr %p, i64 4
  store i32 %x, ptr %b
  store float 2.0, ptr %p
  br label %join
join:
  ret void
}

define i32 @readAfterwards(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  %v = load i32, ptr %q
  br label %join
else:
  store i32 2, ptr %p
  br label %join
join:
  %r = phi i32 [ %v, %then ], [ 0, %else ]
  ret i32 %r
}

define void @throwsOrIsVolatile(i1 %c, ptr noalias %p, ptr noalias %q) {
entry:
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  call void @mayThrow()
  store i32 1, ptr %q
  br label %join
else:
  store i32 2, ptr %p
  store volatile i32 2, ptr %q
  br label %join
join:
  ret void
}
