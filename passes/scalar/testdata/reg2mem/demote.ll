; RUN: optplay -passes=reg2mem

declare i32 @g()
declare i32 @personality(...)

define i32 @swap(i1 %c) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 1, %entry ], [ %b, %loop ]
  %b = phi i32 [ 2, %entry ], [ %a, %loop ]
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %a
}

define i32 @invoked() personality ptr @personality {
entry:
  %v = invoke i32 @g() to label %done unwind label %pad
done:
  ret i32 %v
pad:
  %exception = landingpad { ptr, i32 } cleanup
  ret i32 0
}
