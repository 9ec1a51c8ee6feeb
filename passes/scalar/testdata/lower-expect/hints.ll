; RUN: optplay -passes=lower-expect

define void @unlikely(i64 %x) {
entry:
  %hint = call i64 @llvm.expect.i64(i64 %x, i64 0)
  %set = icmp ne i64 %hint, 0
  br i1 %set, label %rare, label %usual
rare:
  ret void
usual:
  ret void
}

define void @cases(i32 %x) {
entry:
  %hint = call i32 @llvm.expect.with.probability.i32(i32 %x, i32 2, double 0.75)
  switch i32 %hint, label %exit [
    i32 1, label %exit
    i32 2, label %two
  ]
two:
  ret void
exit:
  ret void
}

; __builtin_expect(a && b, 1) says that a is likely too.
define i32 @both(i1 %a, i1 %b) {
entry:
  br i1 %a, label %second, label %join
second:
  br label %join
join:
  %and = phi i1 [ false, %entry ], [ %b, %second ]
  %hint = call i1 @llvm.expect.i1(i1 %and, i1 true)
  %r = select i1 %hint, i32 1, i32 2
  ret i32 %r
}

define i32 @ordered(i32 %x) {
  %hint = call i32 @llvm.expect.i32(i32 %x, i32 0)
  %positive = icmp sgt i32 %hint, 0
  %r = select i1 %positive, i32 1, i32 2
  ret i32 %r
}
