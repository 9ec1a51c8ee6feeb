; RUN: optplay -passes=globalopt
; A constructor is run at compile time as a whole or not at all, and never ahead of its priority.
target datalayout = "p:64:64"
@llvm.global_ctors = appending global [5 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 300, ptr @late, ptr null },
  { i32, ptr, ptr } { i32 100, ptr @simple, ptr null },
  { i32, ptr, ptr } { i32 200, ptr @prints, ptr null },
  { i32, ptr, ptr } { i32 200, ptr @writes_weak, ptr null },
  { i32, ptr, ptr } { i32 200, ptr @loops, ptr null }]
@node = global { i32, [2 x i16], ptr } zeroinitializer
@count = global i32 20
@weak = weak global i32 0

declare void @print()

define internal i32 @larger(i32 %a, i32 %b) {
entry:
  %less = icmp slt i32 %a, %b
  br i1 %less, label %second, label %done
second:
  br label %done
done:
  %r = phi i32 [ %a, %entry ], [ %b, %second ]
  ret i32 %r
}

define internal void @simple() {
  call void @llvm.memset.p0.i64(ptr @node, i8 0, i64 16, i1 false)
  %slot = alloca i32
  store i32 5, ptr %slot
  %a = load i32, ptr %slot
  %b = load i32, ptr @count
  %r = call i32 @larger(i32 %a, i32 %b)
  store i32 %r, ptr @node
  store i16 3, ptr getelementptr (i8, ptr @node, i64 6)
  store ptr @count, ptr getelementptr (i8, ptr @node, i64 8)
  ret void
}

define internal void @prints() {
  store i32 21, ptr @count
  call void @print()
  ret void
}

define internal void @writes_weak() {
  store i32 1, ptr @weak
  ret void
}

define internal void @loops() {
entry:
  br label %again
again:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %again, label %done
done:
  ret void
}

define internal void @late() {
  store i32 22, ptr @count
  ret void
}
