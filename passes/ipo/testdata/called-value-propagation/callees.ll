; RUN: optplay -passes=called-value-propagation

@handler = internal global ptr null

declare void @first()
declare void @second()

define internal ptr @choose(i1 %c) {
  %f = select i1 %c, ptr @second, ptr @first
  ret ptr %f
}

define internal void @install(ptr %f) {
  store ptr %f, ptr @handler
  ret void
}

define void @known(i1 %c) {
  %chosen = call ptr @choose(i1 %c)
  call void @install(ptr %chosen)
  %f = load ptr, ptr @handler
  call void %f()
  ret void
}

define void @unknown(i1 %c, ptr %given) {
  %f = select i1 %c, ptr @first, ptr %given
  call void %f()
  ret void
}
