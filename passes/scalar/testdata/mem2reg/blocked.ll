; RUN: optplay -passes=mem2reg

declare void @g(ptr)

define i1 @f(ptr %out, i64 %i) {
entry:
  %passed = alloca i32
  %stored = alloca i32
  %volatile = alloca i32
  %punned = alloca i32
  %array = alloca [4 x i32]
  %wrapped = alloca { i32 }
  %compared = alloca i32
  call void @g(ptr %passed)
  store ptr %stored, ptr %out
  store volatile i32 0, ptr %volatile
  store float 1.0, ptr %punned
  %element = getelementptr [4 x i32], ptr %array, i64 0, i64 %i
  %field = getelementptr { i32 }, ptr %wrapped, i32 0, i32 0
  store i32 0, ptr %field
  %same = icmp eq ptr %compared, %out
  br label %later
later:
  %late = alloca i32
  ret i1 %same
}
