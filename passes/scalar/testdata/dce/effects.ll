; RUN: optplay -passes=dce

declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @may_loop(i32) memory(none) nounwind
declare i32 @may_throw(i32) memory(none) willreturn

define void @f(i32 %x, ptr %p) {
  %unused = alloca i32
  call void @llvm.lifetime.start.p0(ptr %unused)
  %a = add i32 %x, 1
  %b = udiv i32 1, %a
  %c = call i32 @pure(i32 %b)
  %d = call i32 @may_loop(i32 %x)
  %e = call i32 @may_throw(i32 %x)
  %plain = load i32, ptr %p
  %volatile = load volatile i32, ptr %p
  %acquire = load atomic i32, ptr %p acquire, align 4
  call void @llvm.assume(i1 true)
  ret void
}
