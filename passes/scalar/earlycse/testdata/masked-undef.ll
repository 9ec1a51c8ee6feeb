; RUN: optplay -passes=early-cse

; DIFFERS: opt returns %v, and so puts poison where there was undef.
define <2 x i8> @may_be_poison(ptr %p, <2 x i8> %v) {
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %v, ptr %p, <2 x i1> <i1 true, i1 false>)
  %back = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> <i1 true, i1 false>, <2 x i8> undef)
  ret <2 x i8> %back
}

define <2 x i8> @is_not_poison(ptr %p, <2 x i8> noundef %v) {
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %v, ptr %p, <2 x i1> <i1 true, i1 false>)
  %back = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> <i1 true, i1 false>, <2 x i8> undef)
  ret <2 x i8> %back
}

define <2 x i8> @was_poison(ptr %p, <2 x i8> %v) {
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %v, ptr %p, <2 x i1> <i1 true, i1 false>)
  %back = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> <i1 true, i1 false>, <2 x i8> poison)
  ret <2 x i8> %back
}
