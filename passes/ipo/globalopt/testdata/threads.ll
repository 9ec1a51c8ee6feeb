; RUN: optplay -passes=globalopt
; While one thread waits, another may run the same function and change @last.
; DIFFERS: opt makes it a local.
@last = internal global i32 0
; DIFFERS: opt does not split it.
@pair = internal thread_local global [2 x i32] zeroinitializer

declare void @wait_for_others()

; DIFFERS: opt makes @last a local.
define i32 @take_turn(i32 %id) norecurse {
  store i32 %id, ptr @last
  call void @wait_for_others()
  %seen = load i32, ptr @last
  ret i32 %seen
}

; No address of a variable outlives its splitting, even an unused one.
; DIFFERS: opt does not split @pair.
define i32 @swap(i32 %x) {
  %unused = call ptr @llvm.threadlocal.address.p0(ptr @pair)
  %old = load i32, ptr @pair
  store i32 %x, ptr @pair
  ret i32 %old
}
