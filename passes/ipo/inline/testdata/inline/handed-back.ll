; RUN: optplay -passes=inline
; %found may point into %p, though %p never escapes. Its store must not be marked as avoiding %p's scope.
declare ptr @find(ptr captures(ret: address, provenance)) memory(none)

define internal i32 @mark(ptr noalias %p) {
  store i32 1, ptr %p
  %found = call ptr @find(ptr %p)
  store i32 2, ptr %found
  %first = load i32, ptr %p
  ret i32 %first
}

define i32 @caller(ptr %p) {
  %r = call i32 @mark(ptr %p)
  ret i32 %r
}
