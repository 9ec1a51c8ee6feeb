; RUN: optplay -passes=loop-unroll
target triple = "arm64-apple-macosx14.0.0"

; A short loop that stores what it loads is copied so as to fill whole fetches.
define void @histogram(ptr %p, ptr %q, i64 %n) "target-cpu"="apple-m1" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %p, i64 %i
  %byte = load i8, ptr %at
  %index = zext i8 %byte to i64
  %slot = getelementptr i32, ptr %q, i64 %index
  %count = load i32, ptr %slot
  %more = add i32 %count, 1
  store i32 %more, ptr %slot
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; One that loads nothing is not.
define void @count_up(ptr %p, ptr %q, i64 %n) "target-cpu"="apple-m1" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr %p, i64 %i
  store i64 %i, ptr %at
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Each copy of a test of loaded data gets a prediction of its own.
define void @clear_negatives(ptr %p, ptr %q, i64 %n) "target-cpu"="apple-m1" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr %p, i64 %i
  %x = load i32, ptr %at
  %is.negative = icmp slt i32 %x, 0
  br i1 %is.negative, label %clear, label %latch
clear:
  store i32 0, ptr %at
  br label %latch
latch:
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
