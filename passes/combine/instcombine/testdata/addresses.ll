; RUN: optplay -passes=instcombine

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%record = type { i32, [10 x i32] }

@digits = constant [6 x i8] c"\00\00\01\01\01\00"

declare void @use(ptr)

define ptr @one_index_each(ptr %p, i32 %i, i64 %j) {
  %r = getelementptr inbounds %record, ptr %p, i32 %i, i32 1, i64 %j
  ret ptr %r
}

define ptr @offsets_merge(ptr %p) {
  %a = getelementptr inbounds i32, ptr %p, i64 3
  %r = getelementptr i16, ptr %a, i64 -1
  ret ptr %r
}

define i64 @difference(ptr %p, i64 %i) {
  %q = getelementptr inbounds [3 x i8], ptr %p, i64 %i
  %x = ptrtoint ptr %q to i64
  %y = ptrtoint ptr %p to i64
  %r = sub i64 %x, %y
  ret i64 %r
}

define i1 @order_of_wrapping_addresses(ptr %p, i64 %i) {
  %q = getelementptr i8, ptr %p, i64 %i
  %r = icmp ult ptr %q, %p
  ret i1 %r
}

define i1 @table_entry(i64 %i) {
  %at = getelementptr inbounds i8, ptr @digits, i64 %i
  %entry = load i8, ptr %at
  %r = icmp eq i8 %entry, 1
  ret i1 %r
}

define void @walk(ptr %p) {
entry:
  %end = getelementptr inbounds i8, ptr %p, i64 40
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  call void @use(ptr %at)
  %next = getelementptr inbounds i8, ptr %at, i64 4
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
