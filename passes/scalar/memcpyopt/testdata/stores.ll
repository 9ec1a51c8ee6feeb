; RUN: optplay -passes=memcpyopt

target datalayout = "n8:16:32:64"

define void @run(ptr %p) {
  %b = getelementptr i8, ptr %p, i64 4
  %c = getelementptr i8, ptr %p, i64 8
  %apart = getelementptr i8, ptr %p, i64 32
  store i32 0, ptr %b
  store float 0.0, ptr %p
  store ptr null, ptr %c
  store i32 0, ptr %apart
  ret void
}

define i64 @read_between(ptr %p, ptr %q) {
  %b = getelementptr i8, ptr %p, i64 8
  store i64 0, ptr %p
  %read = load i64, ptr %q
  store i64 0, ptr %b
  ret i64 %read
}

define void @aggregates(ptr %p, ptr %q, ptr noalias %r) {
  %overlapping = load [4 x i32], ptr %p
  store [4 x i32] %overlapping, ptr %q
  %apart = load [4 x i32], ptr %p
  store i32 1, ptr %p
  store [4 x i32] %apart, ptr %r
  store { i16, i8 } { i16 -1, i8 -1 }, ptr %q
  ret void
}
