; RUN: optplay -passes=argpromotion

target triple = "x86_64-unknown-linux-gnu"

define internal i32 @twoFields(ptr %unused, ptr %pair, i32 %n) {
  %a = load i32, ptr %pair
  %at = getelementptr i8, ptr %pair, i64 4
  %b = load i32, ptr %at
  %sum = add i32 %a, %b
  %r = add i32 %sum, %n
  ret i32 %r
}

define internal i32 @twoLevels(ptr %pp) {
  %p = load ptr, ptr %pp
  %v = load i32, ptr %p
  ret i32 %v
}

define internal i32 @ownCopy(ptr byval(i32) align 4 %p) {
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}

define internal i32 @sometimes(ptr %safe, ptr %unsafe, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = load i32, ptr %safe
  %b = load i32, ptr %unsafe
  %sum = add i32 %a, %b
  ret i32 %sum
else:
  ret i32 0
}

define internal i32 @overwritten(ptr %p, ptr %q) {
  store i32 1, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @caller(ptr %p, ptr %q, i1 %c) {
  %local = alloca i32
  store i32 5, ptr %local
  %a = call i32 @twoFields(ptr %q, ptr %p, i32 1)
  %b = call i32 @twoLevels(ptr %q)
  %d = call i32 @ownCopy(ptr byval(i32) align 4 %local)
  %e = call i32 @sometimes(ptr %local, ptr %p, i1 %c)
  %f = call i32 @overwritten(ptr %p, ptr %q)
  %ab = add i32 %a, %b
  %de = add i32 %d, %e
  %abde = add i32 %ab, %de
  %r = add i32 %abde, %f
  ret i32 %r
}

define internal <8 x i32> @wide(ptr %p) "target-features"="+avx2" {
  %v = load <8 x i32>, ptr %p
  ret <8 x i32> %v
}

define void @narrow(ptr %p) {
  call <8 x i32> @wide(ptr %p)
  ret void
}
