; RUN: optplay -passes=instcombine,loop(indvars),early-cse,gvn,loop-mssa(licm)
; A coroutine may resume on another thread, so no pass may move or merge the calls of @thread.

declare i64 @thread() nounwind willreturn memory(none)
declare void @compare(i64, i64)

; DIFFERS: opt asks for %before after the suspend point.
define void @f() presplitcoroutine {
entry:
  %before = call i64 @thread()
  br label %loop
loop:
  %result = call i8 @llvm.coro.suspend(token none, i1 false)
  %during = call i64 @thread()
  call void @compare(i64 %during, i64 0)
  %again = icmp eq i8 %result, 0
  br i1 %again, label %loop, label %done
done:
  %after = call i64 @thread()
  call void @compare(i64 %before, i64 %after)
  ret void
}
