; RUN: optplay -passes=coro-early

; DIFFERS: opt gives the offset of the promise as an i32.
define i1 @drive(ptr %handle) {
  call void @llvm.coro.resume(ptr %handle)
  %promise = call ptr @llvm.coro.promise(ptr %handle, i32 32, i1 false)
  %back = call ptr @llvm.coro.promise(ptr %promise, i32 32, i1 true)
  %done = call i1 @llvm.coro.done(ptr %back)
  %nothing = call ptr @llvm.coro.noop()
  call void @llvm.coro.destroy(ptr %nothing)
  ret i1 %done
}
