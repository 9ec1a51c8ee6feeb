; RUN: optplay -passes=globaldce

$group = comdat any

@table = global ptr @through_the_table
@tied = linkonce_odr global i32 0, comdat($group)
@orphan = internal global ptr @ping
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @empty, ptr null }]

declare void @never_called()

define linkonce_odr void @through_the_table() comdat($group) {
  ret void
}

define internal void @empty() {
  ret void
}

define internal void @ping() {
  call void @pong()
  ret void
}

define internal void @pong() {
  call void @ping()
  ret void
}
