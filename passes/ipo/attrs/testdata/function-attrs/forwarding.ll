; RUN: optplay -passes=function-attrs

declare void @fill(i32, ...) memory(argmem: write) nounwind
declare void @compare(ptr) memory(read) nounwind willreturn

; The pointers that it writes through are among the arguments that it forwards.
; DIFFERS: opt sees no pointer, and says that it touches no memory
define void @thunk(i32 %n, ...) {
  musttail call void (i32, ...) @fill(i32 %n, ...)
  ret void
}

; A call that only reads and gives nothing cannot keep the pointer, but may look at its address.
define void @shows_address(ptr %p) {
  call void @compare(ptr %p)
  ret void
}
