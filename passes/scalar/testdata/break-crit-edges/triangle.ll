; RUN: optplay -passes=break-crit-edges

define i32 @triangle(i1 %c) {
entry:
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %r = phi i32 [ 1, %entry ], [ 2, %then ]
  ret i32 %r
}

define void @indirect(ptr %p) {
entry:
  indirectbr ptr %p, [label %then, label %end]
then:
  br label %end
end:
  ret void
}
