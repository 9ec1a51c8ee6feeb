; RUN: optplay -passes=constraint-elimination
; A counter that is tested with == stays between its start and its bound, unless it can miss the bound.

declare void @use(i1)

define void @up(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %body
body:
  %inside = icmp ult i8 %i, %n
  call void @use(i1 %inside)
  %next = add i8 %i, 1
  br label %head
exit:
  ret void
}

define void @down(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ %n, %entry ], [ %next, %body ]
  %done = icmp eq i8 %i, 0
  br i1 %done, label %exit, label %body
body:
  %inside = icmp ule i8 %i, %n
  call void @use(i1 %inside)
  %next = add i8 %i, -1
  br label %head
exit:
  ret void
}

define void @by_threes(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %done = icmp eq i8 %i, 30
  br i1 %done, label %exit, label %body
body:
  %inside = icmp ult i8 %i, 30
  call void @use(i1 %inside)
  %next = add i8 %i, 3
  br label %head
exit:
  ret void
}

define void @may_step_over(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %body
body:
  %inside = icmp ult i8 %i, %n
  call void @use(i1 %inside)
  %next = add i8 %i, 2
  br label %head
exit:
  ret void
}

define void @may_start_beyond(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 5, %entry ], [ %next, %body ]
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %body
body:
  %inside = icmp ult i8 %i, %n
  call void @use(i1 %inside)
  %next = add i8 %i, 1
  br label %head
exit:
  ret void
}
