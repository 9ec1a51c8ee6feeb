; RUN: optplay -passes=coro-elide

@f.resumers = private constant [3 x ptr] [ptr @f.resume, ptr @f.destroy, ptr @f.cleanup]

declare ptr @f()
declare fastcc void @f.destroy(ptr)
declare fastcc void @f.cleanup(ptr)
declare ptr @allocateIf(i1) nounwind
declare void @keep(ptr)

define fastcc void @f.resume(ptr align 8 dereferenceable(24) %frame) {
  ret void
}

; DIFFERS: opt keeps llvm.coro.id, and casts the frame.
define void @destroyed() {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr @f, ptr @f.resumers)
  %needed = call i1 @llvm.coro.alloc(token %id)
  %memory = call ptr @allocateIf(i1 %needed)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %resume = call ptr @llvm.coro.subfn.addr(ptr %handle, i8 0)
  tail call fastcc void %resume(ptr %handle)
  %destroy = call ptr @llvm.coro.subfn.addr(ptr %handle, i8 1)
  call fastcc void %destroy(ptr %handle)
  ret void
}

define ptr @returned() {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr @f, ptr @f.resumers)
  %needed = call i1 @llvm.coro.alloc(token %id)
  %memory = call ptr @allocateIf(i1 %needed)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %resume = call ptr @llvm.coro.subfn.addr(ptr %handle, i8 0)
  tail call fastcc void %resume(ptr %handle)
  ret ptr %handle
}

; DIFFERS: opt settles nothing for a frame on the heap.
define void @sometimes(i1 %c) {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr @f, ptr @f.resumers)
  %needed = call i1 @llvm.coro.alloc(token %id)
  %memory = call ptr @allocateIf(i1 %needed)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  br i1 %c, label %yes, label %no
yes:
  %destroy = call ptr @llvm.coro.subfn.addr(ptr %handle, i8 1)
  call fastcc void %destroy(ptr %handle)
  ret void
no:
  ret void
}

; DIFFERS: opt keeps llvm.coro.id, and elides the frame that is made in a loop.
define void @several(i1 %c) {
  br label %loop
loop:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr @f, ptr @f.resumers)
  %needed = call i1 @llvm.coro.alloc(token %id)
  %memory = call ptr @allocateIf(i1 %needed)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  br i1 %c, label %loop, label %last
last:
  %destroy = call ptr @llvm.coro.subfn.addr(ptr %handle, i8 1)
  call fastcc void %destroy(ptr %handle)
  ret void
}

; DIFFERS: opt elides the frame, though a catcher could still use its handle.
define void @mayThrow() {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr @f, ptr @f.resumers)
  %needed = call i1 @llvm.coro.alloc(token %id)
  %memory = call ptr @allocateIf(i1 %needed)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  call void @keep(ptr %handle)
  %destroy = call ptr @llvm.coro.subfn.addr(ptr %handle, i8 1)
  call fastcc void %destroy(ptr %handle)
  ret void
}
