; RUN: optplay -passes=globalopt
; An alias is replaced unless the linker may bind it, or its target, to something else.
@short = internal alias void (), ptr @exported
@public = dso_local alias void (), ptr @hidden
@replaceable = weak dso_local alias void (), ptr @exported

define dso_local void @exported() {
  ret void
}

define internal void @hidden() {
  ret void
}

define void @root() {
  call void @short()
  call void @public()
  call void @replaceable()
  ret void
}
