; RUN: optplay -passes=gvn
@counter = global i32 0
@table = constant [2 x i32] [i32 4, i32 9]

; DIFFERS: opt stores to @counter by name, takes that not to alias %p, and so returns 1.
define i32 @same_as_variable(ptr noalias %p) {
entry:
  store i32 1, ptr %p
  %is = icmp eq ptr %p, @counter
  br i1 %is, label %yes, label %done
yes:
  store i32 2, ptr %p
  br label %done
done:
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @inside_constant(ptr %p) {
entry:
  %is = icmp eq ptr %p, getelementptr (i8, ptr @table, i64 4)
  br i1 %is, label %yes, label %no
yes:
  %v = load i32, ptr %p
  ret i32 %v
no:
  ret i32 0
}
