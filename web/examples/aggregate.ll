; A struct is built, copied and read back.
; mem2reg can do nothing with it. sroa splits
; it into fields, and early-cse then finds that
; the two products are the same.

%Point = type { i32, i32 }

define i32 @area(i32 %x, i32 %y) {
  %p = alloca %Point
  %q = alloca %Point
  store i32 %x, ptr %p
  %p.y = getelementptr %Point, ptr %p, i32 0, i32 1
  store i32 %y, ptr %p.y
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 8, i1 false)
  %width = load i32, ptr %q
  %q.y = getelementptr %Point, ptr %q, i32 0, i32 1
  %height = load i32, ptr %q.y
  %first = mul i32 %x, %y
  %second = mul i32 %width, %height
  %both = add i32 %first, %second
  ret i32 %both
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
