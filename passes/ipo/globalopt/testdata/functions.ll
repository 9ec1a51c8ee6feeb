; RUN: optplay -passes=globalopt
; Only a function whose callers are all known may change how it is called.
@table = global ptr @taken

define internal i32 @direct(ptr nest %chain, i32 %x) {
  ret i32 %x
}

define internal void @taken() {
  ret void
}

define internal void @variadic(...) {
  ret void
}

define internal i32 @tail_called(i32 %x) {
  ret i32 %x
}

define void @compared() {
  ret void
}

define i32 @root(i32 %x) {
  %a = call i32 @direct(ptr nest null, i32 %x)
  call void @taken()
  call void (...) @variadic()
  %p = load ptr, ptr @table
  %same = icmp eq ptr %p, @compared
  %b = musttail call i32 @tail_called(i32 %a)
  ret i32 %b
}
