; RUN: optplay -passes='sroa<preserve-cfg>'

declare void @g(ptr)
declare void @reader(ptr readonly captures(none))

define i32 @f(i64 %i, i1 %c, ptr %other) {
  %passed = alloca i32
  %indexed = alloca [4 x i32]
  %volatile = alloca i32
  %chosen = alloca i32
  %read = alloca i32
  call void @g(ptr %passed)
  %element = getelementptr inbounds i32, ptr %indexed, i64 %i
  store i32 0, ptr %element
  store volatile i32 0, ptr %volatile
  %p = select i1 %c, ptr %chosen, ptr %other
  store i32 0, ptr %p
  store i32 5, ptr %read
  call void @reader(ptr %read)
  %still5 = load i32, ptr %read
  ret i32 %still5
}
