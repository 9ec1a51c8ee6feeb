; RUN: optplay -passes=adce

declare void @effect()

; The loop may not end, so it stays; the sum that only feeds itself goes.
define void @cycle(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %i
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define i32 @branches(i32 %x, i1 %picks, i1 %guards) {
entry:
  %idle = icmp eq i32 %x, 0
  br i1 %idle, label %nothing, label %second
nothing:
  %unused = mul i32 %x, %x
  br label %second
second:
  br i1 %guards, label %act, label %third
act:
  call void @effect()
  br label %third
third:
  br i1 %picks, label %other, label %exit
other:
  br label %exit
exit:
  %r = phi i32 [ 1, %third ], [ 2, %other ]
  ret i32 %r
}
