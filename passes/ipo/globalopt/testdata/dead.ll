; RUN: optplay -passes=globalopt
; What nothing uses goes, unless another module or the rest of its comdat may need it.
$pair = comdat any
$gone = comdat any
@exported = global i32 1
@only_for_dead = internal global i32 2
@guard = linkonce_odr global i8 0, comdat($pair)
@pinned = internal global i32 3
@llvm.used = appending global [1 x ptr] [ptr @pinned], section "llvm.metadata"

declare void @never_called()

define internal ptr @dead() {
  ret ptr @only_for_dead
}

define linkonce_odr void @gone() comdat {
  ret void
}

define linkonce_odr void @pair() comdat {
  ret void
}

define void @root() {
  call void @pair()
  ret void
}
