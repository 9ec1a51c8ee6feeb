; RUN: optplay -passes=coro-cleanup

@f.resumers = constant [3 x ptr] [ptr @free, ptr @free, ptr @free]

declare ptr @allocateIf(i1)
declare void @free(ptr)

; DIFFERS: opt addresses the frame as a struct.
define void @f() {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr @f, ptr @f.resumers)
  %needed = call i1 @llvm.coro.alloc(token %id)
  %memory = call ptr @allocateIf(i1 %needed)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %destroy = call ptr @llvm.coro.subfn.addr(ptr %handle, i8 1)
  call fastcc void %destroy(ptr %handle)
  %freed = call ptr @llvm.coro.free(token %id, ptr %handle)
  call void @free(ptr %freed)
  ret void
}
