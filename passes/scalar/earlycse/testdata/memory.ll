; RUN: optplay -passes=early-cse

declare void @use(...) memory(inaccessiblemem: readwrite)
declare i32 @peek(ptr) memory(read) nounwind willreturn
declare void @may_throw() memory(none)

define void @loads(ptr %p, ptr %q) {
  %first = load i32, ptr %p
  %peeked = call i32 @peek(ptr %p)
  %second = load i32, ptr %p
  %peeked.again = call i32 @peek(ptr %p)
  %volatile = load volatile i32, ptr %p
  store i32 7, ptr %q
  %stored = load i32, ptr %q
  %changed = load i32, ptr %p
  %atomic = load atomic i32, ptr %p unordered, align 4
  call void (...) @use(i32 %first, i32 %second, i32 %peeked, i32 %peeked.again, i32 %stored, i32 %changed, i32 %atomic)
  ret void
}

define void @stores(ptr %p) {
  %old = load i32, ptr %p
  store i32 %old, ptr %p
  store i32 1, ptr %p
  store i32 2, ptr %p
  call void @may_throw()
  store i32 3, ptr %p
  store volatile i32 4, ptr %p
  store i32 5, ptr %p
  ret void
}

define i32 @invariant(ptr %p, ptr %q) {
  %before = load i32, ptr %p, !invariant.load !{}
  store i32 0, ptr %q
  %after = load i32, ptr %p
  %product = mul i32 %before, %after
  ret i32 %product
}

; Only the second call promises not to look at memory.
define i32 @purity_of_one_call(ptr %p) {
  %reads = call i32 @peek(ptr %p)
  store i32 0, ptr %p
  %pure = call i32 @peek(ptr %p) memory(none)
  %product = mul i32 %reads, %pure
  ret i32 %product
}
