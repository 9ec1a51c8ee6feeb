; RUN: optplay -passes=jump-threading

declare void @a()

define void @unfold(i1 %c, i1 noundef %d, i32 %x) {
entry:
  br i1 %c, label %choose, label %test
choose:
  %s = select i1 %d, i32 0, i32 %x
  br label %test
test:
  %v = phi i32 [ %s, %choose ], [ %x, %entry ]
  %zero = icmp eq i32 %v, 0
  br i1 %zero, label %then, label %end
then:
  call void @a()
  br label %end
end:
  ret void
}
