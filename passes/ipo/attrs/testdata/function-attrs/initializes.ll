; RUN: optplay -passes=function-attrs
; Only the bytes that every path writes first are initialized.
define void @one_field(ptr %p, i1 %c) {
  %second = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %second
  br i1 %c, label %both, label %done
both:
  store i32 0, ptr %p
  br label %done
done:
  ret void
}

define void @reads_first(ptr %p) {
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  ret void
}
