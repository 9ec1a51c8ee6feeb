; RUN: optplay -passes=inline

declare i32 @look(ptr, i32)

define internal range(i32 0, 9) i32 @wrapper(ptr nonnull readonly %p, i32 range(i32 1, 100) %n) {
  %r = call i32 @look(ptr %p, i32 range(i32 0, 50) %n)
  ret i32 %r
}

define i32 @inherits(ptr %p, i32 %n) {
  %r = call i32 @wrapper(ptr %p, i32 %n)
  ret i32 %r
}

@text = global i8 0

define i32 @constants_need_none() {
  %r = call i32 @wrapper(ptr nonnull @text, i32 3)
  ret i32 %r
}
