; RUN: optplay -passes=dce
; A target's intrinsic has its attributes, so it goes if it has no effect.
define void @f(<4 x float> %a, <4 x i32> %b) {
  %greater = call <4 x float> @llvm.x86.sse.max.ps(<4 x float> %a, <4 x float> %a)
  %sum = call <4 x i32> @llvm.aarch64.neon.sqadd.v4i32(<4 x i32> %b, <4 x i32> %b)
  %time = call i64 @llvm.x86.rdtsc()
  ret void
}
