; RUN: optplay -passes='default<O2>'

; Only the vectorizer needs this bundle, so the run of the pass that follows it drops it.
define i32 @dereferenceable(ptr %p) {
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 400) ]
  %v = load volatile i32, ptr %p
  ret i32 %v
}
