; RUN: optplay -passes=loop-instsimplify

declare void @work(i32)

define void @f(i32 %x, i1 %again) {
entry:
  br label %loop
loop:
  %same = phi i32 [ %x, %entry ], [ %copy, %latch ]
  %copy = add i32 %same, 0
  br i1 false, label %never, label %latch
never:
  call void @work(i32 0)
  br label %latch
latch:
  call void @work(i32 %copy)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
