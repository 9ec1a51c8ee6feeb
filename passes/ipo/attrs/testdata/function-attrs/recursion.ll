; RUN: optplay -passes=function-attrs
; What one function of a cycle does, they all may. None is known to return.
@kept = global ptr null
@count = global i32 0

define i32 @even(ptr %p, i1 %more) {
  br i1 %more, label %again, label %done
again:
  %r = call i32 @odd(ptr %p)
  ret i32 %r
done:
  ret i32 0
}

define i32 @odd(ptr %p) {
  %more = load i1, ptr %p
  %r = call i32 @even(ptr %p, i1 %more)
  ret i32 %r
}

; %a is only stored on the second time round.
define void @swaps(ptr %a, ptr %b) {
  store ptr %b, ptr @kept
  call void @swaps(ptr %b, ptr %a)
  ret void
}

; It writes only through its argument, but that may be @count.
define void @passes_global(ptr %p) {
  store i32 1, ptr %p
  call void @passes_global(ptr @count)
  ret void
}
