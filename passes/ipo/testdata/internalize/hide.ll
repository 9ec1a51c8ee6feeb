; RUN: optplay -passes='elim-avail-extern,internalize<preserve-gv=main>,strip-dead-prototypes,strip,print-callgraph'

%pair = type { i32, i32 }

@data = global %pair zeroinitializer
@pinned = global i32 0
@llvm.used = appending global [1 x ptr] [ptr @pinned], section "llvm.metadata"

declare void @only_used_by_the_copy()

define available_externally void @copy() {
  call void @only_used_by_the_copy()
  ret void
}

define i32 @main(i32 %argc) {
entry:
  call void @copy()
  %first = load i32, ptr @data
  ret i32 %first
}
