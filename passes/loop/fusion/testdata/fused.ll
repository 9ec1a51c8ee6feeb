; RUN: optplay -passes=loop-fusion

; DIFFERS: opt moves the first counter's step and its dead test to the end.
define void @same_element(ptr noalias %a, ptr noalias %b) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %a.i
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 8
  br i1 %i.more, label %first, label %between
between:
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %j.next = add nuw nsw i64 %j, 1
  %from = getelementptr inbounds i32, ptr %a, i64 %j
  %x = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 %x, ptr %to
  %j.more = icmp ult i64 %j.next, 8
  br i1 %j.more, label %second, label %exit
exit:
  ret void
}

; DIFFERS: opt moves the first counter's step and its dead test to the end.
define void @earlier_element(ptr noalias %a, ptr noalias %b) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %a.i
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 8
  br i1 %i.more, label %first, label %between
between:
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %j.next = add nuw nsw i64 %j, 1
  %before = add nsw i64 %j, -1
  %from = getelementptr inbounds i32, ptr %a, i64 %before
  %x = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 %x, ptr %to
  %j.more = icmp ult i64 %j.next, 8
  br i1 %j.more, label %second, label %exit
exit:
  ret void
}

; The load goes above both loops, and the store below.
; DIFFERS: opt moves the first counter's step and its dead test to the end.
define void @code_between(ptr noalias %a, ptr noalias %b, ptr noalias %c) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %sum = phi i32 [ 0, %entry ], [ %new, %first ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %y = load i32, ptr %a.i
  %new = add i32 %sum, %y
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 8
  br i1 %i.more, label %first, label %between
between:
  %k = load i32, ptr %c
  store i32 %new, ptr %c
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %j.next = add nuw nsw i64 %j, 1
  %to = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 %k, ptr %to
  %j.more = icmp ult i64 %j.next, 8
  br i1 %j.more, label %second, label %exit
exit:
  ret void
}

; DIFFERS: opt does not fuse loops whose guards merge a result.
define i32 @guarded(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %first, label %between
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %sum = phi i32 [ 0, %entry ], [ %new, %first ]
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %y = load i32, ptr %a.i
  %new = add i32 %sum, %y
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %first, label %between
between:
  %total = phi i32 [ -1, %entry ], [ %new, %first ]
  %none = icmp sge i64 0, %n
  br i1 %none, label %exit, label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %to = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 2, ptr %to
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, %n
  br i1 %j.more, label %second, label %exit
exit:
  ret i32 %total
}
