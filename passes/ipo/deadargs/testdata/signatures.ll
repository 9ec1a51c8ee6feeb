; RUN: optplay -passes=deadargelim

declare void @use(i32)

define internal i32 @only_passed_round(i32 %n, i32 %idle, ...) {
  call void @use(i32 %n)
  %r = call i32 (i32, i32, ...) @only_passed_round(i32 %n, i32 %idle)
  ret i32 %r
}

define internal { i32, i64 } @half_used(i32 %a, i64 %b) {
  %first = insertvalue { i32, i64 } poison, i32 %a, 0
  %both = insertvalue { i32, i64 } %first, i64 %b, 1
  ret { i32, i64 } %both
}

define void @visible(i32 noundef %ignored) {
  ret void
}

define linkonce_odr void @maybe_another_copy(i32 %ignored) {
  ret void
}

define i64 @caller(i32 %x) {
  %unused = call i32 (i32, i32, ...) @only_passed_round(i32 %x, i32 1, i32 2)
  call void @visible(i32 noundef %x)
  call void @maybe_another_copy(i32 %x)
  %pair = call { i32, i64 } @half_used(i32 %x, i64 7)
  %second = extractvalue { i32, i64 } %pair, 1
  ret i64 %second
}
