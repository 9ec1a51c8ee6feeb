; RUN: optplay -passes=inline
target triple = "x86_64-unknown-linux-gnu"

declare void @wide(<8 x i32>)
declare void @widest(<16 x i32>)
declare void @real(double)

define void @passes_wide() "target-cpu"="x86-64" {
  call void @wide(<8 x i32> splat (i32 1))
  ret void
}

define void @passes_real() "target-cpu"="x86-64" {
  call void @real(double 1.0)
  ret void
}

define i32 @counts(<8 x i32> %v) "target-cpu"="x86-64" "target-features"="+sse4.2" {
  %sum = call i32 @llvm.vector.reduce.add(<8 x i32> %v)
  ret i32 %sum
}

; With AVX, the vector would go in one register and not two. Haswell has SSE 4.2 without saying so.
define i32 @haswell(<8 x i32> %v) "target-cpu"="haswell" {
  call void @passes_wide()
  call void @passes_real()
  %sum = call i32 @counts(<8 x i32> %v)
  ret i32 %sum
}

; Without SSE 4.1 there is no SSE 4.2.
define i32 @cut_down(<8 x i32> %v) "target-cpu"="haswell" "target-features"="-sse4.1" {
  %sum = call i32 @counts(<8 x i32> %v)
  ret i32 %sum
}

; DIFFERS: opt inlines, and the double then goes in an integer register
define void @soft() "target-cpu"="x86-64" "target-features"="+soft-float" {
  call void @passes_real()
  ret void
}

define void @insists() alwaysinline "target-cpu"="x86-64" {
  call void @wide(<8 x i32> splat (i32 1))
  ret void
}

; DIFFERS: opt obeys alwaysinline, and the vector then goes in another register
define void @overruled() "target-cpu"="haswell" {
  call void @insists()
  ret void
}

define void @halves() "target-cpu"="x86-64-v4" "min-legal-vector-width"="256" {
  call void @widest(<16 x i32> splat (i32 1))
  ret void
}

; DIFFERS: opt inlines, and the vector then goes in one register and not two
define void @whole() "target-cpu"="x86-64-v4" "min-legal-vector-width"="512" {
  call void @halves()
  ret void
}
