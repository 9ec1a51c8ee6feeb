; RUN: optplay -passes=inline -inline-threshold=20

declare void @work()

define weak void @replaceable() {
  ret void
}

define void @marked() noinline {
  ret void
}

define void @recursive() {
  call void @recursive()
  ret void
}

define void @coroutine() presplitcoroutine {
  ret void
}

define void @large() {
  call void @work()
  call void @work()
  call void @work()
  ret void
}

define void @caller() {
  call void @replaceable()
  call void @marked()
  call void @recursive()
  call void @coroutine()
  call void @large()
  ret void
}
