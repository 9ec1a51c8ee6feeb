; RUN: optplay -passes=globalopt
; DIFFERS: opt-22 leaves poison in the metadata, and we leave an empty node.
; Metadata keeps no variable alive, and stays valid without it.
@noted = internal global i32 0

declare void @llvm.note(metadata)

define void @f() {
  call void @llvm.note(metadata ptr @noted)
  ret void
}
