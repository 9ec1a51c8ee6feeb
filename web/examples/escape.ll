; Only one of these three allocas can become a
; value. The remarks under the output say what
; keeps the others in memory.

declare void @observe(ptr)

define i32 @three(i32 %x, i64 %k) {
  %plain = alloca i32
  %shared = alloca i32
  %table = alloca [4 x i32]
  store i32 %x, ptr %plain
  store i32 %x, ptr %shared
  call void @observe(ptr %shared)
  store [4 x i32] [i32 2, i32 3, i32 5, i32 7], ptr %table
  %slot = getelementptr i32, ptr %table, i64 %k
  %a = load i32, ptr %plain
  %b = load i32, ptr %shared
  %c = load i32, ptr %slot
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  ret i32 %abc
}
