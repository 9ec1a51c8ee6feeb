; RUN: optplay -passes=instcombine
target triple = "x86_64-pc-linux-gnu"

define ptr @masked_twice(ptr %p, i64 %m, i64 %n) {
  %a = call ptr @llvm.ptrmask(ptr %p, i64 %m)
  %r = call ptr @llvm.ptrmask(ptr %a, i64 %n)
  ret ptr %r
}
