; RUN: optplay -passes=indvars
target datalayout = "e-i64:64-n8:16:32:64"

declare void @work()

define i32 @triangle(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %total = add i32 %sum, %i
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %total
}

define i1 @second_exit_comes_first() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ne i32 %i, 200
  br i1 %inside, label %latch, label %fail
latch:
  call void @work()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %exit
fail:
  ret i1 false
exit:
  ret i1 true
}

define i1 @decided_beforehand(i32 noundef %length, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i32 %i, %length
  br i1 %inside, label %latch, label %fail
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %exit
fail:
  ret i1 false
exit:
  ret i1 true
}

define i32 @needed_later(i32 %x) {
entry:
  %square = mul i32 %x, %x
  br label %loop
loop:
  call void @work()
  %more = call i1 @ask()
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %square
}

declare i1 @ask()
