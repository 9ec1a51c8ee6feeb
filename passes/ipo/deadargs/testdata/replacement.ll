; RUN: optplay -passes=deadargelim,ipsccp,function-attrs
; A builtin call may be taken for the library's, so nothing is concluded from the body that replaces it.
@arena = global [64 x i8] zeroinitializer
@deleted = global i32 0

define ptr @_Znwm(i64 %size) nobuiltin {
  ret ptr @arena
}

define void @_ZdlPv(ptr %p) nobuiltin {
  store i32 1, ptr @deleted
  ret void
}

define ptr @exchange(ptr %old) {
  call void @_ZdlPv(ptr %old) builtin
  %new = call ptr @_Znwm(i64 4) builtin
  ret ptr %new
}
