; RUN: optplay -passes=dse

declare void @fail() nounwind memory(none)

define void @pieces_on_separate_paths(ptr %p, i64 %x, i1 %c) {
entry:
  %high = getelementptr i8, ptr %p, i64 4
  store i64 %x, ptr %p
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p
  store i32 2, ptr %high
  ret void
right:
  store i32 3, ptr %p
  store i32 4, ptr %high
  ret void
}

define void @pieces_on_the_only_path_that_returns(ptr %p, i64 %x, i1 %c) {
entry:
  %high = getelementptr i8, ptr %p, i64 4
  store i64 %x, ptr %p
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p
  store i32 2, ptr %high
  ret void
right:
  call void @fail()
  unreachable
}

define i32 @repeated_past_a_join(ptr noalias %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %then, label %join
then:
  store i32 2, ptr %q
  br label %join
join:
  %seen = load i32, ptr %p
  store i32 1, ptr %p
  ret i32 %seen
}
