; RUN: optplay -passes=function-attrs
; A function may return, loop, throw or stop.
declare void @may_throw()
declare void @abort() cold noreturn nounwind
declare i32 @personality(...)

define void @spins() {
entry:
  br label %loop
loop:
  br label %loop
}

define void @fails() {
  call void @abort()
  unreachable
}

define void @catches() personality ptr @personality {
  invoke void @may_throw() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

define void @cleans_up() personality ptr @personality {
  invoke void @may_throw() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
done:
  ret void
}
