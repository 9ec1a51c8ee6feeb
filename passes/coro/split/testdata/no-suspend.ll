; RUN: optplay -passes=cgscc(coro-split)

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @print(i32)

; DIFFERS: dead blocks are removed.
define ptr @f(i32 %n) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %needed = call i1 @llvm.coro.alloc(token %id)
  br i1 %needed, label %allocate, label %start
allocate:
  %size = call i64 @llvm.coro.size.i64()
  %allocated = call ptr @malloc(i64 %size)
  br label %start
start:
  %memory = phi ptr [ null, %entry ], [ %allocated, %allocate ]
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  call void @print(i32 %n)
  br label %cleanup
cleanup:
  %freed = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %freed)
  br label %exit
exit:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr null
}
