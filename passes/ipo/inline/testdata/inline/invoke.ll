; RUN: optplay -passes=inline

@type = external constant ptr
declare void @may_throw()
declare void @clean_up() nounwind
declare i32 @personality(...)

define internal void @callee() personality ptr @personality {
entry:
  call void @may_throw()
  invoke void @may_throw() to label %done unwind label %cleanup
done:
  ret void
cleanup:
  %exception = landingpad { ptr, i32 } cleanup
  call void @clean_up()
  resume { ptr, i32 } %exception
}

define i32 @caller() personality ptr @personality {
entry:
  invoke void @callee() to label %fine unwind label %caught
fine:
  ret i32 0
caught:
  %exception = landingpad { ptr, i32 } catch ptr @type
  %selector = extractvalue { ptr, i32 } %exception, 1
  ret i32 %selector
}
