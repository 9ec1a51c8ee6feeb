; RUN: optplay -passes=cgscc(coro-split)
; Only %brief and %scratch stay on the stack. %early and %copy hold something before there is a frame.

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @print(i32)
declare void @keep(ptr)

; DIFFERS: values are loaded where the coroutine resumes, and dead blocks are removed.
define ptr @f(ptr byval(i32) %copy, i64 %i) presplitcoroutine {
entry:
  %early = alloca [4 x i32]
  %wide = alloca i32, align 64
  %brief = alloca i32
  %scratch = alloca i32
  %element = getelementptr i32, ptr %early, i64 %i
  store i32 1, ptr %element
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  call void @keep(ptr %wide)
  call void @llvm.lifetime.start.p0(ptr %brief)
  call void @keep(ptr %brief)
  call void @llvm.lifetime.end.p0(ptr %brief)
  store i32 2, ptr %scratch
  %result = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %result, label %exit [ i8 0, label %resumed
                                   i8 1, label %cleanup ]
resumed:
  %a = load i32, ptr %element
  store i32 %a, ptr %scratch
  %b = load i32, ptr %scratch
  %c = load i32, ptr %copy
  %sum = add i32 %b, %c
  call void @print(i32 %sum)
  br label %cleanup
cleanup:
  %freed = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %freed)
  br label %exit
exit:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %handle
}
