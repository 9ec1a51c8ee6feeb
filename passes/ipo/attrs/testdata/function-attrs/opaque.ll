; RUN: optplay -passes=function-attrs
; These bodies do not tell what a call does, and so neither do their callers'.
define weak i32 @replaceable(ptr %p) {
  ret i32 0
}

define linkonce_odr i32 @one_of_many(ptr %p) {
  ret i32 0
}

define i32 @coroutine(ptr %p) presplitcoroutine {
  ret i32 0
}

define i32 @caller(ptr %p) {
  %r = call i32 @one_of_many(ptr %p)
  ret i32 %r
}
