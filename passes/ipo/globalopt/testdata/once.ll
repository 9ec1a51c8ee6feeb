; RUN: optplay -passes=globalopt
; Variables with two values.
@ready = internal global i32 0
@mode = internal global i32 3
@unset = internal global i32 undef
@hook = internal global ptr null
@forwarded = internal global double 0.0
@three = internal global i32 0
@signal = internal global i32 0
@partial = internal global i32 0

declare void @use(...)
declare void @handler()

define double @set() {
  store i32 1, ptr @ready
  store i32 9, ptr @mode
  store i32 5, ptr @unset
  store ptr @handler, ptr @hook
  %before = load double, ptr @forwarded
  store double 2.0, ptr @forwarded
  %after = load double, ptr @forwarded
  store i32 1, ptr @three
  store i32 2, ptr @three
  store atomic i32 1, ptr @signal release, align 4
  store i32 256, ptr @partial
  %sum = fadd double %before, %after
  ret double %sum
}

define void @get() {
  %a = load i32, ptr @ready
  %b = load i32, ptr @mode
  %c = load i32, ptr @unset
  %d = load i32, ptr @three
  %e = load atomic i32, ptr @signal acquire, align 4
  %f = load i8, ptr @partial
  %hook = load ptr, ptr @hook
  %is_set = icmp ne ptr %hook, null
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i8 %f, i1 %is_set)
  call void %hook()
  ret void
}
