; RUN: optplay -passes=instcombine
declare void @unknown()
declare void @quiet() nounwind

define void @sealed() nounwind {
  call void @unknown()
  call void @quiet()
  ret void
}

define void @open() {
  call void @unknown()
  ret void
}
