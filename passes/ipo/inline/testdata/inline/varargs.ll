; RUN: optplay -passes=inline

declare i32 @report(ptr, ...)

define i32 @forwards(ptr %format, ...) {
  %r = musttail call i32 (ptr, ...) @report(ptr %format, ...)
  ret i32 %r
}

; The arguments that musttail forwarded are spelled out, with their attributes.
define i32 @spelled(ptr %format, i8 %n, double %x) {
  %r = call i32 (ptr, ...) @forwards(ptr %format, i8 signext %n, double %x)
  ret i32 %r
}

define i32 @ignores(ptr %format, ...) {
  %r = tail call i32 (ptr, ...) @report(ptr %format)
  ret i32 %r
}

define i32 @dropped(ptr %format) {
  %r = call i32 (ptr, ...) @ignores(ptr %format, i32 1)
  ret i32 %r
}

define void @reads(ptr %list, ...) {
  call void @llvm.va_start(ptr %list)
  ret void
}

define void @stays(ptr %list) {
  call void (ptr, ...) @reads(ptr %list, i32 1)
  ret void
}
