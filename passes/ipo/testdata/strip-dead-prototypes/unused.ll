; RUN: optplay -passes=strip-dead-prototypes

@unused_variable = external global i32
@used_variable = external global i32

declare void @unused()
declare void @used(ptr)

define internal void @unused_but_defined() {
  call void @used(ptr @used_variable)
  ret void
}
