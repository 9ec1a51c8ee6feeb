; RUN: optplay -passes=simplifycfg<sink-common-insts>

declare void @a()
declare void @b()
declare void @calm() nounwind
declare void @fail(i32) noreturn
declare i32 @personality(...)

define void @idle_handler() personality ptr @personality {
entry:
  invoke void @calm() to label %next unwind label %pad
next:
  invoke void @a() to label %end unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
end:
  ret void
}

define void @two_failures(i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %left, label %right
left:
  invoke void @fail(i32 1) to label %never unwind label %pad
right:
  invoke void @fail(i32 2) to label %never unwind label %pad
never:
  unreachable
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @b()
  resume { ptr, i32 } %e
}

define void @idle_cleanup() personality ptr @personality {
entry:
  invoke void @a() to label %end unwind label %idle
idle:
  %token = cleanuppad within none []
  cleanupret from %token unwind to caller
end:
  ret void
}
