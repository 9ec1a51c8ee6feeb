; RUN: optplay -passes=norecurse-lto-inference

declare void @library()

define internal void @leaf() {
  call void @library()
  ret void
}

define internal void @again(i1 %c) {
entry:
  br i1 %c, label %more, label %exit
more:
  call void @again(i1 false)
  br label %exit
exit:
  ret void
}

define void @main() norecurse {
  call void @leaf()
  call void @again(i1 true)
  ret void
}
