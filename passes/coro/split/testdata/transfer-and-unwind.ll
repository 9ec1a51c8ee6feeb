; RUN: optplay -passes=cgscc(coro-split)
; The transfer is a tail call outside the ramp. An exception leaves the coroutine done, and only the ramp frees the frame.

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @print(i32)
declare ptr @choose(ptr, ptr)
declare i32 @personality(...)

; DIFFERS: values are loaded where the coroutine resumes, and dead blocks are removed.
define ptr @f() presplitcoroutine personality ptr @personality {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  br label %loop
loop:
  %save = call token @llvm.coro.save(ptr null)
  invoke void @llvm.coro.await.suspend.handle(ptr null, ptr %handle, ptr @choose) to label %chosen unwind label %failed
chosen:
  %result = call i8 @llvm.coro.suspend(token %save, i1 false)
  switch i8 %result, label %exit [ i8 0, label %loop
                                   i8 1, label %cleanup ]
failed:
  %exception = landingpad { ptr, i32 } cleanup
  call void @llvm.coro.end(ptr null, i1 true, token none)
  %starting = call i1 @llvm.coro.is_in_ramp()
  br i1 %starting, label %undo, label %rethrow
undo:
  call void @free(ptr %handle)
  br label %rethrow
rethrow:
  resume { ptr, i32 } %exception
cleanup:
  %freed = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %freed)
  br label %exit
exit:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %handle
}
