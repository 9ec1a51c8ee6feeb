; RUN: optplay -passes=globaldce

@methods = internal constant [2 x ptr] [ptr @called, ptr @never_called], !type !0, !vcall_visibility !1

define internal void @called() {
  ret void
}

define internal void @never_called() {
  ret void
}

define ptr @table() {
  ret ptr @methods
}

define { ptr, i1 } @first_method(ptr %table) {
  %method = call { ptr, i1 } @llvm.type.checked.load(ptr %table, i32 0, metadata !"Shape")
  ret { ptr, i1 } %method
}

!llvm.module.flags = !{!2}
!0 = !{i64 0, !"Shape"}
!1 = !{i64 2}
!2 = !{i32 1, !"Virtual Function Elim", i32 1}
