; RUN: optplay -passes=globalopt
; Metadata keeps no variable alive, and stays valid without it.
@noted = internal global i32 0

declare void @llvm.note(metadata)

; DIFFERS: opt leaves poison in the metadata, and we leave an empty node.
define void @f() {
  call void @llvm.note(metadata ptr @noted)
  ret void
}
