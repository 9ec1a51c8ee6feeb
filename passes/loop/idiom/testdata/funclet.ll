; RUN: optplay -passes=loop-idiom
target triple = "x86_64-pc-windows-msvc"

declare void @may_throw()
declare i32 @__CxxFrameHandler3(...)

; DIFFERS: opt calls strlen without naming the pad, and code generation drops such a call.
define void @length_in_handler(ptr %s, ptr %out) personality ptr @__CxxFrameHandler3 {
  invoke void @may_throw() to label %done unwind label %entry
entry:
  %pad = cleanuppad within none []
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %s, i64 %i
  %byte = load i8, ptr %at
  %next = add nuw nsw i64 %i, 1
  %ended = icmp eq i8 %byte, 0
  br i1 %ended, label %exit, label %loop
exit:
  store i64 %i, ptr %out
  cleanupret from %pad unwind to caller
done:
  ret void
}
