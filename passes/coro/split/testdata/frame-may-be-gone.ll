; RUN: optplay -passes=cgscc(coro-split)
; Once @wait has the handle, the frame may be freed. So %late is computed again after resuming, and %shared, which is
; also computed on the way out, is stored only at the next save.

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @print(i32)
declare void @wait(ptr, ptr)

; DIFFERS: values are loaded where the coroutine resumes, and dead blocks are removed.
define ptr @f(i32 %n) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %save = call token @llvm.coro.save(ptr null)
  call void @llvm.coro.await.suspend.void(ptr null, ptr %handle, ptr @wait)
  %late = mul i32 %n, 3
  %first = call i8 @llvm.coro.suspend(token %save, i1 false)
  %shared = zext i8 %first to i32
  switch i8 %first, label %exit [ i8 0, label %resumed
                                  i8 1, label %cleanup ]
resumed:
  call void @print(i32 %late)
  %second = call i8 @llvm.coro.suspend(token none, i1 true)
  %destroyed = icmp eq i8 %second, 1
  br i1 %destroyed, label %last, label %exit
last:
  call void @print(i32 %shared)
  br label %cleanup
cleanup:
  %freed = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %freed)
  br label %exit
exit:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %handle
}
