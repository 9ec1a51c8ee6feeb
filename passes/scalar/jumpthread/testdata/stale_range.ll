; RUN: optplay -passes=jump-threading
; %first loses its !range when it stands for %second, so the range that was found for it no longer holds.
define i32 @f(i1 %c, ptr %p) {
entry:
  %first = load i32, ptr %p, !range !0
  br i1 %c, label %test, label %join
test:
  %zero = icmp eq i32 %first, 0
  br i1 %zero, label %set, label %join
set:
  store i32 0, ptr %p
  br label %join
join:
  %second = load i32, ptr %p
  %two = icmp eq i32 %second, 2
  br i1 %two, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

@g = global i32 2
define i32 @main() {
  %r = call i32 @f(i1 false, ptr @g)
  ret i32 %r
}
!0 = !{i32 0, i32 2}
