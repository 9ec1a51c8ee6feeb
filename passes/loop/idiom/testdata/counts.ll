; RUN: optplay -passes=loop-idiom
target datalayout = "e-i64:64-n8:16:32:64"

define i32 @bit_length(i32 %x) {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %exit, label %before
before:
  br label %loop
loop:
  %rest = phi i32 [ %x, %before ], [ %half, %loop ]
  %n = phi i32 [ 0, %before ], [ %next, %loop ]
  %half = lshr i32 %rest, 1
  %next = add i32 %n, 1
  %done = icmp eq i32 %half, 0
  br i1 %done, label %exit, label %loop
exit:
  %length = phi i32 [ 0, %entry ], [ %next, %loop ]
  ret i32 %length
}

define i32 @shifts_before_last(i32 %x) {
entry:
  br label %loop
loop:
  %rest = phi i32 [ %x, %entry ], [ %twice, %loop ]
  %n = phi i32 [ 40, %entry ], [ %next, %loop ]
  %twice = shl i32 %rest, 1
  %next = add i32 %n, -1
  %done = icmp eq i32 %twice, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %n
}

; For zero this gives 1, though zero has no bits to count.
define i32 @unguarded(i32 %x) {
entry:
  br label %loop
loop:
  %rest = phi i32 [ %x, %entry ], [ %half, %loop ]
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %half = lshr i32 %rest, 1
  %next = add i32 %n, 1
  %done = icmp eq i32 %half, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}

define ptr @string_end(ptr %s) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %s, %entry ], [ %next, %loop ]
  %c = load i8, ptr %p
  %next = getelementptr inbounds i8, ptr %p, i64 1
  %done = icmp eq i8 %c, 0
  br i1 %done, label %exit, label %loop
exit:
  ret ptr %p
}
