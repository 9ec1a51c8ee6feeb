; RUN: optplay -passes=licm
; The relocate sinks to the exit, and uses the token there with no phi.
declare void @g()
define ptr addrspace(1) @f(ptr addrspace(1) %p, i1 %again) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %p) ]
  %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  br i1 %again, label %loop, label %exit
exit:
  ret ptr addrspace(1) %moved
}
