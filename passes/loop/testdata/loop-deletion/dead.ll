; RUN: optplay -passes=loop-deletion
target datalayout = "e-i64:64-n8:16:32:64"

define i32 @counted(i32 %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %twice = shl i32 %x, 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %twice
}

define void @may_not_end(ptr %first) {
entry:
  br label %loop
loop:
  %node = phi ptr [ %first, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %node
  %more = icmp ne ptr %next, null
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @must_end(ptr %first) mustprogress {
entry:
  br label %loop
loop:
  %node = phi ptr [ %first, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %node
  %more = icmp ne ptr %next, null
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The cycle of left and right has two ways in, so it is no loop and has no count.
define void @tangle_inside(i1 %a, i1 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %a, label %left, label %right
left:
  br label %right
right:
  br i1 %b, label %left, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @never_entered(ptr %p) {
entry:
  br i1 false, label %before, label %exit
before:
  br label %loop
loop:
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @runs_once(ptr %p) {
entry:
  br label %loop
loop:
  %seen = phi i32 [ 0, %entry ], [ %read, %loop ]
  %read = load volatile i32, ptr %p
  %more = icmp sgt i32 %seen, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
