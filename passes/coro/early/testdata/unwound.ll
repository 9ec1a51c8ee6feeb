; RUN: optplay -passes=coro-early
; @undrawn gets no edge: its cleanup uses a value that the exception's path lacks.

declare i32 @work()
declare void @print(i32)
declare i32 @personality(...)

; DIFFERS: opt draws no edge from the exception to the final cleanup.
define void @drawn(ptr %memory) presplitcoroutine personality ptr @personality {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %n = invoke i32 @work() to label %final unwind label %failed
final:
  %result = call i8 @llvm.coro.suspend(token none, i1 true)
  switch i8 %result, label %exit [ i8 1, label %cleanup ]
cleanup:
  call void @print(i32 1)
  br label %exit
exit:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret void
failed:
  %exception = landingpad { ptr, i32 } cleanup
  call void @llvm.coro.end(ptr null, i1 true, token none)
  %starting = call i1 @llvm.coro.is_in_ramp()
  br i1 %starting, label %undo, label %rethrow
undo:
  call void @print(i32 0)
  br label %rethrow
rethrow:
  resume { ptr, i32 } %exception
}

define void @undrawn(ptr %memory) presplitcoroutine personality ptr @personality {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %n = invoke i32 @work() to label %final unwind label %failed
final:
  %result = call i8 @llvm.coro.suspend(token none, i1 true)
  switch i8 %result, label %exit [ i8 1, label %cleanup ]
cleanup:
  call void @print(i32 %n)
  br label %exit
exit:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret void
failed:
  %exception = landingpad { ptr, i32 } cleanup
  call void @llvm.coro.end(ptr null, i1 true, token none)
  %starting = call i1 @llvm.coro.is_in_ramp()
  br i1 %starting, label %undo, label %rethrow
undo:
  call void @print(i32 0)
  br label %rethrow
rethrow:
  resume { ptr, i32 } %exception
}
