; What programs and vectorizers commonly make, with the neighbours that change its price.
declare i32 @g(i32, ptr)

define i32 @f(i32 %n, i64 %k, ptr %p, double %d, <4 x i32> %v, <8 x i32> %w, <8 x float> %x, <2 x i64> %q, <8 x i8> %b, <4 x i1> %m) {
entry:
  %slot = alloca i32
  %divided = sdiv i32 %n, %n
  %by.seven = urem i64 %k, 7
  %by.eight = sdiv i32 %n, 8
  %negated = mul i32 %n, -4
  %ratio = fdiv double %d, %d
  %index = sext i32 %n to i64
  %at = getelementptr i32, ptr %p, i64 %index
  %loaded = load i32, ptr %at
  %wide = sext i32 %loaded to i64
  %sum = add i64 %wide, %k
  %narrow = trunc i64 %sum to i16
  %far = getelementptr [3 x i32], ptr %p, i64 %k, i64 1
  store i16 %narrow, ptr %far
  %field = getelementptr i8, ptr %p, i64 40000
  store i8 0, ptr %field
  %bits = and i32 %n, 12
  %is.clear = icmp eq i32 %bits, 0
  %chosen = select i1 %is.clear, double %d, double %ratio
  %both = select i1 %is.clear, i1 %is.clear, i1 false
  %called = call i32 @g(i32 %n, ptr %p)
  %least = call i32 @llvm.smin.i32(i32 %n, i32 %called)
  %rotated = call i64 @llvm.fshl.i64(i64 %k, i64 %k, i64 13)
  %zeros = call i32 @llvm.cttz.i32(i32 %n, i1 true)
  %checked = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %n, i32 %n)
  %root = call double @llvm.sqrt.f64(double %d)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %slot, i64 %k, i1 false)
  call void @llvm.assume(i1 %both)
  br label %vectors

vectors:
  %joined = phi <4 x i32> [ %v, %entry ]
  %product = mul <8 x i32> %w, %w
  %long.product = mul <2 x i64> %q, %q
  %shifted = ashr <2 x i64> %q, splat (i64 3)
  %each.shifted = shl <4 x i32> %v, %v
  %tenth = udiv <8 x i32> %w, splat (i32 10)
  %b1 = zext <8 x i8> %b to <8 x i16>
  %b2 = zext <8 x i8> %b to <8 x i16>
  %b.product = mul <8 x i16> %b1, %b2
  %converted = uitofp <8 x i32> %w to <8 x float>
  %bytes = trunc <8 x i32> %w to <8 x i8>
  %is.less = icmp ult <4 x i32> %v, %joined
  %lesser = select <4 x i1> %is.less, <4 x i32> %v, <4 x i32> %joined
  %mask = bitcast <4 x i1> %m to i4
  %fused = call <8 x float> @llvm.fmuladd.v8f32(<8 x float> %x, <8 x float> %x, <8 x float> %x)
  %total = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %w)
  %in.order = call float @llvm.vector.reduce.fadd.v8f32(float 0.0, <8 x float> %x)
  %some = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> %m, <4 x i32> poison)
  %all = load <8 x float>, ptr %p, align 4
  store <8 x i32> %w, ptr %p, align 4
  %first = extractelement <8 x float> %x, i64 0
  %sixth = extractelement <8 x i32> %w, i64 5
  %any = extractelement <4 x i32> %v, i32 %n
  %started = insertelement <4 x i32> poison, i32 %n, i64 0
  %added = insertelement <8 x i32> %w, i32 %n, i64 6
  %splat = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> zeroinitializer
  %reversed = shufflevector <8 x i32> %w, <8 x i32> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  %blended = shufflevector <4 x i32> %v, <4 x i32> %joined, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  %mixed = shufflevector <4 x i32> %v, <4 x i32> %joined, <4 x i32> <i32 3, i32 5, i32 2, i32 4>
  %upper = shufflevector <8 x i32> %w, <8 x i32> poison, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  %longer = shufflevector <4 x i32> %v, <4 x i32> %joined, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  ret i32 %total
}
