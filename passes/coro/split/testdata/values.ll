; RUN: optplay -passes=cgscc(coro-split)
; %step is stored once and %next each time round. %early is not used after a suspend point.

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @print(i32)

; DIFFERS: values are loaded where the coroutine resumes, and dead blocks are removed.
define ptr @count(i32 %step) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %early = mul i32 %step, 3
  br label %loop
loop:
  %n = phi i32 [ %early, %entry ], [ %next, %loop ]
  %next = add i32 %n, %step
  call void @print(i32 %n)
  %result = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %result, label %exit [ i8 0, label %loop
                                   i8 1, label %cleanup ]
cleanup:
  %freed = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %freed)
  br label %exit
exit:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %handle
}
