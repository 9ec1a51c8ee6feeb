; RUN: optplay -passes=loop-fusion

declare void @see(i32)

define void @later_element(ptr noalias %a, ptr noalias %b) {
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
  %from = getelementptr inbounds i32, ptr %a, i64 %j.next
  %x = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 %x, ptr %to
  %j.more = icmp ult i64 %j.next, 8
  br i1 %j.more, label %second, label %exit
exit:
  ret void
}

define void @may_alias(ptr %a, ptr %b) {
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

define void @other_count(ptr noalias %a, ptr noalias %b) {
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
  %j.more = icmp ult i64 %j.next, 7
  br i1 %j.more, label %second, label %exit
exit:
  ret void
}

define void @needs_result(ptr noalias %a, ptr noalias %b) {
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
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %j.next = add nuw nsw i64 %j, 1
  %to = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 %new, ptr %to
  %j.more = icmp ult i64 %j.next, 8
  br i1 %j.more, label %second, label %exit
exit:
  ret void
}

define void @pinned(ptr noalias %a, ptr noalias %b) {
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
  %k = load i32, ptr %a
  store i32 %k, ptr %b
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %j.next = add nuw nsw i64 %j, 1
  %to = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 2, ptr %to
  %j.more = icmp ult i64 %j.next, 8
  br i1 %j.more, label %second, label %exit
exit:
  ret void
}

define void @calls(ptr noalias %a, ptr noalias %b) {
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
  call void @see(i32 0)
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
