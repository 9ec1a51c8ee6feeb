; RUN: optplay -passes=dse

declare void @may_throw() memory(none)
declare void @set(ptr initializes((0, 4))) memory(argmem: readwrite) nounwind

define void @on_every_path(ptr %p, ptr noalias %q, i1 %c) {
entry:
  store i32 0, ptr %p
  store i32 0, ptr %q
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  store i32 1, ptr %q
  ret void
else:
  store i64 2, ptr %p
  ret void
}

define void @in_pieces(ptr %p, i32 %whole, i16 %half) {
  store i32 %whole, ptr %p
  store i16 %half, ptr %p
  %high = getelementptr i8, ptr %p, i64 2
  store i16 %half, ptr %high
  ret void
}

define void @by_a_call(ptr %p) {
  store i32 0, ptr %p
  call void @set(ptr %p)
  ret void
}

define i32 @may_be_seen(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %read = load i32, ptr %q
  store i32 2, ptr %p
  call void @may_throw()
  store i32 3, ptr %p
  store atomic i32 1, ptr %q release, align 4
  store volatile i32 4, ptr %p
  store i32 5, ptr %p
  ret i32 %read
}

; Each iteration reads what the one before it wrote ahead.
define void @read_in_the_next_iteration(i64 %n, ptr %out) {
entry:
  %array = alloca [100 x i32]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %here = getelementptr inbounds i32, ptr %array, i64 %i
  %value = load i32, ptr %here
  store volatile i32 %value, ptr %out
  %ahead = getelementptr inbounds i32, ptr %here, i64 1
  store i32 1, ptr %ahead
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @before_an_endless_loop(ptr %p, i1 %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %spin, label %exit
spin:
  br label %spin
exit:
  store i32 2, ptr %p
  ret void
}
