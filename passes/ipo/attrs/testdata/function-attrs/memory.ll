; RUN: optplay -passes=function-attrs
; The stack and constants are invisible to a caller; volatile and atomic accesses are more than they seem.
@counter = global i32 0
@table = constant [2 x i32] [i32 3, i32 5]

define i32 @private_work(i64 %i) {
  %slot = alloca i32
  %at = getelementptr [2 x i32], ptr @table, i64 0, i64 %i
  %v = load i32, ptr %at
  store i32 %v, ptr %slot
  %r = load i32, ptr %slot
  ret i32 %r
}

define void @copy(ptr %to, ptr %from) {
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  ret void
}

define void @copy_to_global(ptr %from) {
  call void @copy(ptr @counter, ptr %from)
  ret void
}

define i32 @device(ptr %port) {
  %v = load volatile i32, ptr %port
  ret i32 %v
}

define i32 @peek(ptr %flag) {
  %v = load atomic i32, ptr %flag monotonic, align 4
  ret i32 %v
}
