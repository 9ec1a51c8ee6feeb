; RUN: optplay -passes=speculative-execution

define i32 @cheapPart(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %then, label %join
then:
  %sum = add i32 %x, %y
  %mayTrap = sdiv i32 %sum, %y
  %after = add i32 %mayTrap, 1
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %after, %then ]
  ret i32 %r
}
