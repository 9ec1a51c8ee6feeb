; RUN: optplay -passes=globalopt
; Putting back what a variable held gives it no third value.
@mode = internal global i32 3

declare void @work(i32)

; DIFFERS: opt loads the boolean a second time.
define void @f() {
  %old = load i32, ptr @mode
  store i32 9, ptr @mode
  call void @work(i32 %old)
  store i32 %old, ptr @mode
  ret void
}
