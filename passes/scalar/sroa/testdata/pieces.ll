; RUN: optplay -passes=sroa
target datalayout = "e-i64:64-n8:16:32:64"

%pair = type { i32, float }

define float @copy_in_and_out(ptr %in, ptr %out) {
  %p = alloca %pair
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %in, i64 8, i1 false)
  store i32 7, ptr %p
  %second = getelementptr inbounds %pair, ptr %p, i32 0, i32 1
  %f = load float, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %p, i64 8, i1 false)
  ret float %f
}

define i32 @filled(i8 %byte, ptr %out) {
  %buffer = alloca [16 x i32]
  call void @llvm.memset.p0.i64(ptr %buffer, i8 %byte, i64 64, i1 false)
  %third = getelementptr inbounds i32, ptr %buffer, i64 2
  %v = load i32, ptr %third
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %buffer, i64 64, i1 false)
  ret i32 %v
}

define i64 @two_halves_read_as_one(i32 %low, i32 %high) {
  %p = alloca { i32, i32 }
  store i32 %low, ptr %p
  %second = getelementptr inbounds i8, ptr %p, i64 4
  store i32 %high, ptr %second
  %both = load i64, ptr %p
  ret i64 %both
}

define double @byte_of_a_double(double %x, i8 %b) {
  %u = alloca double
  store double %x, ptr %u
  %top = getelementptr inbounds i8, ptr %u, i64 7
  store i8 %b, ptr %top
  %y = load double, ptr %u
  ret double %y
}

define <4 x float> @lane(<4 x float> %v, float %f) {
  %u = alloca <4 x float>
  store <4 x float> %v, ptr %u
  %third = getelementptr inbounds float, ptr %u, i64 2
  store float %f, ptr %third
  %w = load <4 x float>, ptr %u
  ret <4 x float> %w
}

define %pair @whole_structs(%pair %x) {
  %p = alloca %pair
  store %pair %x, ptr %p
  store i32 1, ptr %p
  %y = load %pair, ptr %p
  ret %pair %y
}

define void @copied_as_an_integer(i32 %i, float %f, ptr %out) {
  %p = alloca %pair
  store i32 %i, ptr %p
  %second = getelementptr inbounds i8, ptr %p, i64 4
  store float %f, ptr %second
  %both = load i64, ptr %p
  store i64 %both, ptr %out
  ret void
}

define i32 @address_in_a_variable(i32 %x) {
  %v = alloca i32
  %p = alloca ptr
  store ptr %v, ptr %p
  %q = load ptr, ptr %p
  store i32 %x, ptr %q
  %r = load i32, ptr %v
  ret i32 %r
}
