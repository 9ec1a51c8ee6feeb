; RUN: optplay -passes=instcombine

declare ptr @allocate(i64 allocalign)

define i8 @member_of_choice(i1 %c, ptr %p, i64 %i) {
  %s = select i1 %c, ptr null, ptr %p
  %a = getelementptr i8, ptr %s, i64 %i
  %r = load i8, ptr %a
  ret i8 %r
}

define i1 @same_offset(ptr %p, ptr %q, i64 %i) {
  %a = getelementptr i16, ptr %p, i64 %i
  %b = getelementptr i16, ptr %q, i64 %i
  %r = icmp ne ptr %a, %b
  ret i1 %r
}

define void @fill_nothing(i64 %n) {
  call void @llvm.memset.p0.i64(ptr null, i8 1, i64 %n, i1 false)
  ret void
}

define ptr @aligned() {
  %r = call ptr @allocate(i64 64)
  ret ptr %r
}
