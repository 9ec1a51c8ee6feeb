; RUN: optplay -passes=coro-early,function(dse)
; The caller reads the promise after the return, so the store to it is not dead.

define ptr @f(ptr noalias %memory) presplitcoroutine {
  %promise = alloca i32
  %id = call token @llvm.coro.id(i32 0, ptr %promise, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  call void @llvm.lifetime.start.p0(ptr %promise)
  %result = call i8 @llvm.coro.suspend(token none, i1 true)
  call void @llvm.coro.end(ptr null, i1 false, token none)
  store i32 1, ptr %promise
  call void @llvm.lifetime.end.p0(ptr %promise)
  ret ptr %handle
}
