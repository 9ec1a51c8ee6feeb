; RUN: optplay -passes=mem2reg

; DIFFERS: opt promotes through a cast only if lifetime markers are all that use it.
define i32 @f(i32 %x) {
  %v = alloca i32
  %cast = bitcast ptr %v to ptr
  %same = getelementptr i32, ptr %cast, i64 0
  store i32 %x, ptr %same
  %r = load i32, ptr %cast
  ret i32 %r
}
