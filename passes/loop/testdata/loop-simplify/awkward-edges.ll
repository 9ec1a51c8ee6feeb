; RUN: optplay -passes=loop-simplify

declare void @work()
declare i32 @personality(...)

define void @shared_landing_pad() personality ptr @personality {
entry:
  invoke void @work() to label %loop unwind label %pad
loop:
  invoke void @work() to label %loop unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

define void @indirect_entry(ptr %target, i1 %c) {
entry:
  indirectbr ptr %target, [ label %loop, label %exit ]
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @dead_entry_and_undefined_exit() {
entry:
  br label %loop
loop:
  br label %latch
dead:
  br label %latch
latch:
  br i1 undef, label %loop, label %exit
exit:
  ret void
}
