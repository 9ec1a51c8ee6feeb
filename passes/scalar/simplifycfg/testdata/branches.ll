; RUN: optplay -passes=simplifycfg

declare void @a()
declare void @b()

; The second test may be poison when the first fails, so they are joined by a select.
define void @both(i32 %x, i32 %y) {
entry:
  %c = icmp sgt i32 %x, 0
  br i1 %c, label %next, label %end, !prof !0
next:
  %d = icmp slt i32 %y, 9
  br i1 %d, label %then, label %end, !prof !0
then:
  call void @a()
  br label %end
end:
  ret void
}

define i32 @shared_target(i1 %c, i1 %d) {
entry:
  br i1 %c, label %end, label %next
next:
  br i1 %d, label %then, label %end
then:
  call void @a()
  br label %end
end:
  %r = phi i32 [ 1, %entry ], [ 2, %next ], [ 3, %then ]
  ret i32 %r
}

define void @implied(i32 %x) {
entry:
  %c = icmp sgt i32 %x, 10
  br i1 %c, label %next, label %end
next:
  call void @a()
  %d = icmp sgt i32 %x, 5
  br i1 %d, label %end, label %never
never:
  call void @b()
  br label %end
end:
  ret void
}

define void @known_on_one_path(i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %test
left:
  call void @a()
  br label %test
test:
  %go = phi i1 [ true, %left ], [ %d, %entry ]
  call void @b()
  br i1 %go, label %then, label %end
then:
  call void @a()
  br label %end
end:
  ret void
}

define void @mirrored(i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %right
left:
  br i1 %d, label %same, label %differ
right:
  br i1 %d, label %differ, label %same
same:
  call void @a()
  ret void
differ:
  call void @b()
  ret void
}

define void @chain(i32 %x, i1 %other) {
entry:
  %one = icmp eq i32 %x, 1
  %five = icmp eq i32 %x, 5
  %listed = or i1 %one, %five
  %any = select i1 %listed, i1 true, i1 %other
  br i1 %any, label %then, label %end
then:
  call void @a()
  br label %end
end:
  ret void
}

define void @else_if(i32 %x) {
entry:
  %one = icmp eq i32 %x, 1
  br i1 %one, label %first, label %next, !prof !0
next:
  %seven = icmp eq i32 %x, 7
  br i1 %seven, label %second, label %end, !prof !0
first:
  call void @a()
  br label %end
second:
  call void @b()
  br label %end
end:
  ret void
}

!0 = !{!"branch_weights", i32 3, i32 1}
