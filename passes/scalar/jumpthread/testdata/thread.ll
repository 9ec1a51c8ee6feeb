; RUN: optplay -passes=jump-threading

declare void @a()
declare void @b()
declare void @together() convergent

; The copy of %next needs a phi.
define i32 @same_test(i32 %x) {
entry:
  %c = icmp sgt i32 %x, 10
  br i1 %c, label %big, label %test
big:
  call void @a()
  br label %test
test:
  %next = add i32 %x, 1
  %d = icmp sgt i32 %x, 10
  br i1 %d, label %then, label %end
then:
  call void @b()
  br label %end
end:
  ret i32 %next
}

; Two calls are too much to copy.
define i32 @too_large(i32 %x) {
entry:
  %c = icmp sgt i32 %x, 10
  br i1 %c, label %big, label %test
big:
  call void @a()
  br label %test
test:
  %next = add i32 %x, 1
  call void @a()
  call void @a()
  %d = icmp sgt i32 %x, 10
  br i1 %d, label %then, label %end
then:
  call void @b()
  br label %end
end:
  ret i32 %next
}

; A convergent call may not be copied.
define i32 @convergent(i32 %x) {
entry:
  %c = icmp sgt i32 %x, 10
  br i1 %c, label %big, label %test
big:
  call void @a()
  br label %test
test:
  %next = add i32 %x, 1
  call void @together()
  %d = icmp sgt i32 %x, 10
  br i1 %d, label %then, label %end
then:
  call void @b()
  br label %end
end:
  ret i32 %next
}

; The first round is known to enter the loop, but a header is never copied.
define void @loop(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, 8
  br i1 %more, label %body, label %end
body:
  %next = add i32 %i, %n
  br label %head
end:
  ret void
}

; One path has just stored the tested value.
define void @through_memory(i1 %c, ptr %p) {
entry:
  br i1 %c, label %set, label %test
set:
  store i32 1, ptr %p
  br label %test
test:
  %v = load i32, ptr %p
  %zero = icmp eq i32 %v, 0
  br i1 %zero, label %then, label %end
then:
  call void @a()
  br label %end
end:
  ret void
}

; A volatile load may give anything.
define void @volatile(i1 %c, ptr %p) {
entry:
  br i1 %c, label %set, label %test
set:
  store i32 1, ptr %p
  br label %test
test:
  %v = load volatile i32, ptr %p
  %zero = icmp eq i32 %v, 0
  br i1 %zero, label %then, label %end
then:
  call void @a()
  br label %end
end:
  ret void
}
