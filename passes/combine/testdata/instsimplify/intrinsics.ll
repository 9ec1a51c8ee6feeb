; RUN: optplay -passes=instsimplify

@target = global i32 0
@table = constant [1 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @target to i64), i64 ptrtoint (ptr @table to i64)) to i32)]

declare void @work()

define i8 @order_is_known(i32 %x) {
  %r = call i8 @llvm.ucmp.i8.i32(i32 %x, i32 %x)
  ret i8 %r
}

define i32 @fixed_point_zero(i32 %x) {
  %r = call i32 @llvm.smul.fix.i32(i32 %x, i32 0, i32 8)
  ret i32 %r
}

define i32 @fixed_point_one(i32 %x) {
  %r = call i32 @llvm.smul.fix.i32(i32 %x, i32 256, i32 8)
  ret i32 %r
}

define i32 @only_scale() vscale_range(4, 4) {
  %r = call i32 @llvm.vscale.i32()
  ret i32 %r
}

define float @canonical_already(float %x) {
  %once = call float @llvm.canonicalize.f32(float %x)
  %r = call float @llvm.canonicalize.f32(float %once)
  ret float %r
}

define float @zeroth_power(float %x) {
  %r = call float @llvm.powi.f32.i32(float %x, i32 0)
  ret float %r
}

define float @first_power(float %x) {
  %r = call float @llvm.powi.f32.i32(float %x, i32 1)
  ret float %r
}

define i1 @any_class(float %x) {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 1023)
  ret i1 %r
}

define i1 @class_of_undef() {
  %r = call i1 @llvm.is.fpclass.f32(float undef, i32 3)
  ret i1 %r
}

define float @scale_by_one(float %x) {
  %r = call float @llvm.ldexp.f32.i32(float %x, i32 0)
  ret float %r
}

define ptr @relative_entry() {
  %r = call ptr @llvm.load.relative.i32(ptr @table, i32 0)
  ret ptr %r
}

define ptr addrspace(1) @null_does_not_move() gc "statepoint-example" {
  %point = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @work, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) null) ]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %point, i32 0, i32 0)
  ret ptr addrspace(1) %r
}

define <2 x i32> @part_comes_back(<4 x i32> %whole, <2 x i32> %part) {
  %joined = call <4 x i32> @llvm.vector.insert.v4i32.v2i32(<4 x i32> %whole, <2 x i32> %part, i64 0)
  %r = call <2 x i32> @llvm.vector.extract.v2i32.v4i32(<4 x i32> %joined, i64 0)
  ret <2 x i32> %r
}

define <2 x i32> @no_lane_is_loaded(ptr %p, <2 x i32> %otherwise) {
  %r = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 %p, <2 x i1> zeroinitializer, <2 x i32> %otherwise)
  ret <2 x i32> %r
}

define <4 x i32> @reversed_twice(<4 x i32> %x) {
  %back = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %x)
  %r = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %back)
  ret <4 x i32> %r
}

define <4 x i32> @reversed_copies(i32 %x) {
  %one = insertelement <4 x i32> poison, i32 %x, i64 0
  %all = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  %r = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %all)
  ret <4 x i32> %r
}

define i32 @checked_times_one(i32 %x) {
  %pair = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %x, i32 1)
  %r = extractvalue { i32, i1 } %pair, 0
  ret i32 %r
}

define <2 x i1> @overflow_tells_enough(<2 x i32> %x, <2 x i32> %y) {
  %some = icmp ne <2 x i32> %x, zeroinitializer
  %pair = call { <2 x i32>, <2 x i1> } @llvm.umul.with.overflow.v2i32(<2 x i32> %x, <2 x i32> %y)
  %overflows = extractvalue { <2 x i32>, <2 x i1> } %pair, 1
  %r = and <2 x i1> %some, %overflows
  ret <2 x i1> %r
}
