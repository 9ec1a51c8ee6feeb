; RUN: optplay -passes=gvn<no-pre>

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
