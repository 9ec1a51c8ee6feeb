; RUN: optplay -passes=function-attrs
; New memory is noalias only while no copy of its address is kept.
@last = global ptr null
declare noalias ptr @allocate()

define ptr @fresh() {
  %p = call ptr @allocate()
  ret ptr %p
}

define ptr @remembered() {
  %p = call ptr @allocate()
  store ptr %p, ptr @last
  ret ptr %p
}

define ptr @address() {
  ret ptr @last
}

define i32 @same(i32 %x) {
  ret i32 %x
}

define i32 @may_overflow(i32 noundef %x) {
  %y = add nsw i32 %x, 1
  ret i32 %y
}
