; RUN: optplay -passes=function-attrs
; A pointer may get out whole, as an address, as a comparison with null, or by being returned.
@kept = global ptr null

define void @keeps(ptr %p) {
  store ptr %p, ptr @kept
  ret void
}

define i1 @compares(ptr %p, ptr %q, ptr %r) {
  %same = icmp eq ptr %p, %q
  %none = icmp eq ptr %r, null
  %both = and i1 %same, %none
  ret i1 %both
}

define ptr @next(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %q
}

define void @writes_through_result(ptr %p) {
  %q = call ptr @next(ptr %p)
  store i8 0, ptr %q
  ret void
}

define void @writes_through_copy(ptr %p) {
  call void @keeps(ptr %p)
  %q = load ptr, ptr @kept
  store i8 0, ptr %q
  ret void
}
