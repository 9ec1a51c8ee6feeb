; The names that the C library has on macOS.
target triple = "arm64-apple-macosx11.0.0"

@__stderrp = external global ptr
@file = constant [4 x i8] c"a.c\00"
@claim = constant [6 x i8] c"x > 0\00"

declare i32 @fputc(i32, ptr)
declare ptr @__error()
declare void @__assert_rtn(ptr, ptr, i32, ptr)

; @complain() = 33
define i32 @complain() {
  %stream = load ptr, ptr @__stderrp
  %written = call i32 @fputc(i32 33, ptr %stream)
  ret i32 %written
}

; @errno() = 0
define i32 @errno() {
  %at = call ptr @__error()
  %code = load i32, ptr %at
  ret i32 %code
}

; @fail() stops a.c:7: assertion failed: x > 0
define void @fail() {
  call void @__assert_rtn(ptr null, ptr @file, i32 7, ptr @claim)
  unreachable
}
