; RUN: optplay -passes=mldst-motion

define void @thirdWayIn(i1 %c, i1 %d, ptr %p) {
entry:
  br i1 %d, label %head, label %join
head:
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  br label %join
else:
  store i32 2, ptr %p
  br label %join
join:
  ret void
}
