; RUN: optplay -passes=instcombine

define i32 @clears(ptr %p) {
  %r = atomicrmw and ptr %p, i32 0 seq_cst
  ret i32 %r
}

define i32 @keeps(ptr %p) {
  %r = atomicrmw sub ptr %p, i32 0 acquire
  ret i32 %r
}

define void @fences() {
  fence release
  fence seq_cst
  ret void
}

define void @neither_is_stronger() {
  fence release
  fence acquire
  ret void
}
