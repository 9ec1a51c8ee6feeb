; RUN: optplay -passes=inline

declare void @use(ptr)

define internal i32 @pick(i1 %first, i32 %a, i32 %b) {
entry:
  br i1 %first, label %one, label %other
one:
  ret i32 %a
other:
  %twice = shl i32 %b, 1
  ret i32 %twice
}

define void @with_a_local() {
  %local = alloca i32
  tail call void @use(ptr null)
  call void @use(ptr %local)
  ret void
}

define void @by_value(ptr byval(i64) %copy) {
  store i64 1, ptr %copy
  ret void
}

define i32 @caller(i1 %c, i32 %x, ptr %p) {
entry:
  %known = call i32 @pick(i1 false, i32 %x, i32 21)
  %unknown = call i32 @pick(i1 %c, i32 %known, i32 %x)
  call void @with_a_local()
  call void @by_value(ptr byval(i64) %p)
  ret i32 %unknown
}
