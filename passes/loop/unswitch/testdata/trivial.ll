; RUN: optplay -passes=simple-loop-unswitch

declare i1 @work()

define i32 @branch(i1 %stop) {
entry:
  br label %loop
loop:
  br i1 %stop, label %exit, label %body
body:
  %again = call i1 @work()
  br i1 %again, label %loop, label %exit
exit:
  %why = phi i32 [ 1, %loop ], [ 2, %body ]
  ret i32 %why
}

define void @cases(i32 %mode) {
entry:
  br label %loop
loop:
  switch i32 %mode, label %body [ i32 0, label %early
                                  i32 7, label %early ]
body:
  %again = call i1 @work()
  br i1 %again, label %loop, label %exit
early:
  ret void
exit:
  ret void
}

; The call comes first, and must still happen once.
define void @after_an_effect(i1 %stop) {
entry:
  br label %loop
loop:
  %ignored = call i1 @work()
  br i1 %stop, label %exit, label %loop
exit:
  ret void
}
