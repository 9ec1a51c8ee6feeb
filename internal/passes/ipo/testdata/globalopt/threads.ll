; RUN: optplay -passes=globalopt
; DIFFERS: opt-22 makes @last a local, and does not split @pair.
; While one thread waits, another may run the same function and change @last.
@last = internal global i32 0
@pair = internal thread_local global [2 x i32] zeroinitializer

declare void @wait_for_others()

define i32 @take_turn(i32 %id) norecurse {
  store i32 %id, ptr @last
  call void @wait_for_others()
  %seen = load i32, ptr @last
  ret i32 %seen
}

; No address of a variable outlives its splitting, even an unused one.
define i32 @swap(i32 %x) {
  %unused = call ptr @llvm.threadlocal.address.p0(ptr @pair)
  %old = load i32, ptr @pair
  store i32 %x, ptr @pair
  ret i32 %old
}
