; RUN: optplay -passes=indvars

target datalayout = "n32:64"

define ptr @end_of_a_fill(ptr %first, i64 %n) {
entry:
  %bytes = shl i64 %n, 3
  %end = getelementptr i8, ptr %first, i64 %bytes
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  store i64 0, ptr %p
  %next = getelementptr i8, ptr %p, i64 8
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret ptr %next
}

define void @last_increment_may_overflow(i32 %start, ptr %p) {
entry:
  %small = icmp slt i32 %start, 17
  br i1 %small, label %loop, label %exit
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %done = icmp sgt i32 %i, 15
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
