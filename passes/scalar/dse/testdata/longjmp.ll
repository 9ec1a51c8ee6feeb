; RUN: optplay -passes=dse
declare i32 @setjmp(ptr) returns_twice
declare void @work() nounwind

; DIFFERS: opt removes the store of 2, which is read if @work calls longjmp.
define i32 @progress(ptr %buffer, ptr noalias %stage) {
entry:
  %code = call i32 @setjmp(ptr %buffer)
  %first = icmp eq i32 %code, 0
  br i1 %first, label %try, label %failed
try:
  store i32 2, ptr %stage
  call void @work()
  store i32 3, ptr %stage
  ret i32 0
failed:
  %reached = load i32, ptr %stage
  ret i32 %reached
}
