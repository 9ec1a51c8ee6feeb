; RUN: optplay -passes=rpo-function-attrs
; norecurse passes down to the internal functions whose callers are all known.
declare void @outside(ptr)

define internal void @leaf() {
  call void @outside(ptr @escapes)
  ret void
}

define internal void @middle() {
  call void @leaf()
  ret void
}

define internal void @escapes() {
  ret void
}

define internal void @itself() {
  call void @itself()
  ret void
}

define void @main() norecurse {
  call void @middle()
  call void @escapes()
  call void @itself()
  ret void
}
