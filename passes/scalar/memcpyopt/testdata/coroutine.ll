; RUN: optplay -passes=memcpyopt
; An alloca that stays outside the frame cannot stand in for its copy.

declare void @fill(ptr captures(none))
declare void @take(ptr byval([4 x i64]) align 8)

; DIFFERS: opt reads %parameter after the suspend point, where it no longer exists.
define void @f(ptr %out) presplitcoroutine {
  %parameter = alloca [4 x i64], align 8, !coro.outside.frame !{}
  %copy = alloca [5 x i64], align 8
  call void @fill(ptr %parameter)
  call void @fill(ptr %parameter)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %copy, ptr align 8 %parameter, i64 32, i1 false)
  %result = call i8 @llvm.coro.suspend(token none, i1 false)
  call void @take(ptr byval([4 x i64]) align 8 %copy)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %copy, i64 32, i1 false)
  ret void
}
