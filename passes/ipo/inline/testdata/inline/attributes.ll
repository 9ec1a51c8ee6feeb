; RUN: optplay -passes=inline
target triple = "x86_64-unknown-linux-gnu"

declare void @use(ptr)
declare void @together() convergent

define void @probed() "probe-stack"="theirs" "stack-probe-size"="1024" {
  ret void
}

; A caller keeps its own probe, and takes the smaller distance.
define void @own_probe() "probe-stack"="mine" "stack-probe-size"="4096" "no-nans-fp-math"="true" "no-trapping-math"="true" {
  call void @probed()
  ret void
}

define void @buffer() {
  %bytes = alloca [64 x i8]
  call void @use(ptr %bytes)
  ret void
}

define void @tight() "inline-max-stacksize"="63" {
  call void @buffer()
  ret void
}

define void @roomy() "inline-max-stacksize"="64" {
  call void @buffer()
  ret void
}

; With no target, nothing is known of how two processors relate.
define void @other_processor() "target-features"="+avx" {
  call void @probed()
  ret void
}

define void @enters() convergent {
  %threads = call token @llvm.experimental.convergence.entry()
  call void @together() [ "convergencectrl"(token %threads) ]
  ret void
}

define void @some_threads(i1 %c) convergent {
  br i1 %c, label %some, label %all
some:
  call void @enters()
  br label %all
all:
  ret void
}
