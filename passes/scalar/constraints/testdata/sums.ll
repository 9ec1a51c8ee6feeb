; RUN: optplay -passes=constraint-elimination
; Arithmetic and addresses are linear only where they cannot wrap.

declare void @use(i1)

@squares = global [10 x i32] zeroinitializer

define void @sums(i8 %i, i8 %n) {
  %less = icmp ult i8 %i, %n
  call void @llvm.assume(i1 %less)
  %exact = add nuw i8 %i, 1
  %fits = icmp ule i8 %exact, %n
  call void @use(i1 %fits)
  %twice.i = shl nuw i8 %i, 1
  %twice.n = mul nuw i8 %n, 2
  %scaled = icmp ult i8 %twice.i, %twice.n
  call void @use(i1 %scaled)
  %wrapping = add i8 %n, 1
  %unknown = icmp ult i8 %i, %wrapping
  call void @use(i1 %unknown)
  %last = add i8 %n, -1
  %at.most.last = icmp ule i8 %i, %last
  call void @use(i1 %at.most.last)
  %before = add i8 %i, -1
  %may.wrap = icmp ult i8 %before, %n
  call void @use(i1 %may.wrap)
  ret void
}

define void @addresses(ptr %p, i64 %i, i64 %n) {
  %less = icmp ult i64 %i, %n
  call void @llvm.assume(i1 %less)
  %item = getelementptr nuw i32, ptr %p, i64 %i
  %end = getelementptr nuw i32, ptr %p, i64 %n
  %inside = icmp ult ptr %item, %end
  call void @use(i1 %inside)
  %signed.end = getelementptr inbounds i32, ptr %p, i64 %n
  %may.go.back = icmp ult ptr %item, %signed.end
  call void @use(i1 %may.go.back)
  ret void
}

; DIFFERS: opt takes the index for -1, and answers true. With nuw it is 2^64 - 1, so the answer is false for null.
define i1 @huge_index(ptr %p) {
  %far = getelementptr nuw i8, ptr %p, i64 -1
  %r = icmp ult ptr %far, %p
  ret i1 %r
}

define i1 @accessed(i64 %i) {
  %item = getelementptr inbounds nuw i32, ptr @squares, i64 %i
  store i32 0, ptr %item
  %tight = icmp ult i64 %i, 9
  call void @use(i1 %tight)
  %r = icmp ult i64 %i, 10
  ret i1 %r
}

define i1 @minimum(i8 noundef %x, i8 noundef %y) {
  %least = call i8 @llvm.umin.i8(i8 %x, i8 %y)
  %r = icmp ugt i8 %least, %y
  ret i1 %r
}

define i8 @intrinsics(i8 %x, i8 %y) {
  %natural = icmp sge i8 %y, 0
  call void @llvm.assume(i1 %natural)
  %more = icmp sgt i8 %x, %y
  call void @llvm.assume(i1 %more)
  %most = call i8 @llvm.smax.i8(i8 %y, i8 %x)
  %order = call i8 @llvm.scmp.i8.i8(i8 %y, i8 %x)
  %pair = call { i8, i1 } @llvm.ssub.with.overflow.i8(i8 %x, i8 %y)
  %distance = extractvalue { i8, i1 } %pair, 0
  %overflows = extractvalue { i8, i1 } %pair, 1
  call void @use(i1 %overflows)
  %some = xor i8 %most, %order
  %all = xor i8 %some, %distance
  ret i8 %all
}
