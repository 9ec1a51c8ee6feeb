; RUN: optplay -passes=function-attrs
; DIFFERS: opt says that this touches only %lock, so that accesses may move out of the locked section.
define void @lock(ptr %lock) {
entry:
  br label %wait
wait:
  %held = atomicrmw xchg ptr %lock, i8 1 acquire
  %free = icmp eq i8 %held, 0
  br i1 %free, label %done, label %wait
done:
  ret void
}

; DIFFERS: opt says that this touches only %lock, so that accesses may move out of the locked section.
define void @unlock(ptr %lock) {
  store atomic i8 0, ptr %lock release, align 1
  ret void
}

define void @count(ptr %counter) {
  %old = atomicrmw add ptr %counter, i32 1 monotonic
  ret void
}
