; RUN: optplay -passes=instnamer

define i32 @f(i32 %0, i32 %1, ptr %kept) {
  %3 = add i32 %0, %1
  store i32 %3, ptr %kept
  br label %4
4:
  %5 = mul i32 %3, %3
  ret i32 %5
}
