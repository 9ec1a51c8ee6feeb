; RUN: optplay -passes=strip

@visible = global i32 0
@hidden = internal global i32 0

define i32 @f(i32 %x) {
entry:
  %old = load i32, ptr @hidden
  %sum = add i32 %old, %x
  ret i32 %sum
}
