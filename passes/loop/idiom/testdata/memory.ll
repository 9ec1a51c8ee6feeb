; RUN: optplay -passes=loop-idiom
target datalayout = "e-i64:64-n8:16:32:64"

declare void @may_exit() memory(none)

define void @fill(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 -1, ptr %to
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @fill_down(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 99, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, -1
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %to
  %more = icmp ne i64 %next, -1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @fields(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %x = getelementptr inbounds { i32, i32 }, ptr %a, i64 %i
  %y = getelementptr inbounds i8, ptr %x, i64 4
  store i32 0, ptr %x
  store i32 0, ptr %y
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @gaps(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i64, ptr %a, i64 %i
  store i32 0, ptr %to
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @watched(ptr %a, ptr %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %to
  store i32 7, ptr %b
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The call may end the program before the whole range is written.
define void @cut_short(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  call void @may_exit()
  store i32 0, ptr %to
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @copy(ptr noalias %a, ptr %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @may_overlap(ptr %a, ptr %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
