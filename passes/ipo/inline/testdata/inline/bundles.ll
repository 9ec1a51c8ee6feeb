; RUN: optplay -passes=inline
declare void @poll()
declare void @barrier() convergent

define internal void @inner(i32 %x) {
  call void @poll() [ "deopt"(i32 %x) ]
  call void @poll()
  ret void
}

define void @frames() {
  call void @inner(i32 3) [ "deopt"(i32 1, i32 2) ]
  call void @inner(i32 4) [ "unknown"(i32 1) ]
  ret void
}

define internal void @waits() convergent {
  %entered = call token @llvm.experimental.convergence.entry()
  call void @barrier() [ "convergencectrl"(token %entered) ]
  ret void
}

define void @together() convergent {
  %group = call token @llvm.experimental.convergence.anchor()
  call void @waits() [ "convergencectrl"(token %group) ]
  ret void
}
