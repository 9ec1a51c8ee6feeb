; RUN: optplay -passes=instcombine

declare void @keep(ptr)

define float @load_bits(ptr %p) {
  %bits = load i32, ptr %p
  %r = bitcast i32 %bits to float
  ret float %r
}

define void @store_bits(ptr %p, float %x) {
  %bits = bitcast float %x to i32
  store i32 %bits, ptr %p
  ret void
}

define i32 @only_element(i64 %i) {
  %single = alloca i32
  call void @keep(ptr %single)
  %at = getelementptr inbounds i32, ptr %single, i64 %i
  %r = load i32, ptr %at
  ret i32 %r
}

define { i32, i32 } @load_pair(ptr %p) {
  %r = load { i32, i32 }, ptr %p
  ret { i32, i32 } %r
}

define void @store_pair(ptr %p, { i32, i32 } %pair) {
  store { i32, i32 } %pair, ptr %p
  ret void
}

define void @store_to_null(i32 %x) {
  store i32 %x, ptr null
  ret void
}

define i32 @load_either(i1 %c, ptr align 4 dereferenceable(4) %p, ptr align 4 dereferenceable(4) %q) {
  %at = select i1 %c, ptr %p, ptr %q
  %r = load i32, ptr %at
  ret i32 %r
}

define void @put_back(ptr %p) {
  %old = load i32, ptr %p
  store i32 %old, ptr %p
  ret void
}

define void @six_numbers() {
  %numbers = alloca i32, i32 6
  call void @keep(ptr %numbers)
  ret void
}

define void @two_nothings() {
  %a = alloca {}
  %b = alloca [0 x i32]
  call void @keep(ptr %a)
  call void @keep(ptr %b)
  ret void
}
