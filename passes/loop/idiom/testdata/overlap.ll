; RUN: optplay -passes=loop-idiom
target datalayout = "e-i64:64-n8:16:32:64"

; DIFFERS: opt marks the address that memmove reads from as nuw.
define void @shift_down(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %from = getelementptr inbounds i32, ptr %a, i64 %next
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Each iteration reads what the one before wrote.
define void @smear(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %a, i64 %next
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
