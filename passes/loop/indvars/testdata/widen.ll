; RUN: optplay -passes=indvars
target datalayout = "e-i64:64-n8:16:32:64"

declare void @show(i32)

define void @index(ptr %a, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %after = add nsw i32 %i, 3
  %wide = sext i32 %after to i64
  %slot = getelementptr i32, ptr %a, i64 %wide
  store i32 %i, ptr %slot
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Without nsw the counter may wrap, and its extension jump back.
define void @may_wrap(ptr %a, i32 %first) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %wide = sext i32 %i to i64
  %slot = getelementptr i1, ptr %a, i64 %wide
  %more = load i1, ptr %slot
  %next = add i32 %i, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @twins() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  call void @show(i32 %i)
  call void @show(i32 %j)
  %i.next = add i32 %i, 1
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j.next, 10
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
