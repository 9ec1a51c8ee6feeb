; RUN: optplay -passes=infer-alignment

target datalayout = "e-i64:64-n8:16:32:64-S128"

@ours = internal global [4 x i32] zeroinitializer, align 4
@theirs = external global [4 x i32], align 4
@packed = internal global [4 x i32] zeroinitializer, section "table", align 4

define void @variables() {
  %small = alloca [4 x i32], align 4
  %large = alloca [8 x i32], align 4
  store <4 x i32> zeroinitializer, ptr %small, align 4
  %third = getelementptr i8, ptr %small, i64 8
  store i32 1, ptr %third, align 4
  store <8 x i32> zeroinitializer, ptr %large, align 4
  store <4 x i32> zeroinitializer, ptr @ours, align 4
  store <4 x i32> zeroinitializer, ptr @theirs, align 4
  store <4 x i32> zeroinitializer, ptr @packed, align 4
  ret void
}

define void @fromEarlierAccess(ptr %p) {
entry:
  %at8 = getelementptr i8, ptr %p, i64 8
  %at16 = getelementptr i8, ptr %p, i64 16
  store i8 0, ptr %at16, align 1
  store i8 0, ptr %p, align 16
  store i8 0, ptr %at8, align 1
  ret void
}

define <2 x i64> @masked(ptr align 16 %p, <2 x i1> %mask) {
  %v = call <2 x i64> @llvm.masked.load.v2i64.p0(ptr align 1 %p, <2 x i1> %mask, <2 x i64> poison)
  ret <2 x i64> %v
}

define i64 @lowBits(ptr %p) {
  store i8 0, ptr %p, align 8
  %n = ptrtoint ptr %p to i64
  %low = and i64 %n, 7
  %high = and i64 %n, -8
  %unknown = and i64 %n, 15
  %sum = add i64 %low, %high
  %all = add i64 %sum, %unknown
  ret i64 %all
}
