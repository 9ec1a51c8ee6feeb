; RUN: optplay -passes=globalopt
; A destructor that does nothing need not be registered.
@object = global i8 0

declare i32 @__cxa_atexit(ptr, ptr, ptr)
declare void @unknown()

define linkonce_odr void @empty(ptr %this) {
  ret void
}

define linkonce_odr void @busy(ptr %this) {
  call void @unknown()
  ret void
}

define void @root() {
  %a = call i32 @__cxa_atexit(ptr @empty, ptr @object, ptr null)
  %b = call i32 @__cxa_atexit(ptr @busy, ptr @object, ptr null)
  ret void
}
