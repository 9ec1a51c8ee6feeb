; RUN: optplay -passes=instcombine

%pair = type { i32, i32 }

declare void @use(i32)

define i32 @other_member(%pair %p, i32 %x) {
  %changed = insertvalue %pair %p, i32 %x, 0
  %r = extractvalue %pair %changed, 1
  ret i32 %r
}

define i32 @second_in_memory(ptr %p) {
  %whole = load { i32, i8, i32 }, ptr %p
  %r = extractvalue { i32, i8, i32 } %whole, 2
  ret i32 %r
}

define i32 @member_of_either(i1 %c, %pair %p) {
  %whole = select i1 %c, %pair { i32 3, i32 4 }, %pair %p
  %r = extractvalue %pair %whole, 1
  ret i32 %r
}

define %pair @set_twice(%pair %p, i32 %x, i32 %y) {
  %first = insertvalue %pair %p, i32 %x, 1
  %r = insertvalue %pair %first, i32 %y, 1
  ret %pair %r
}

define %pair @taken_apart(%pair %p) {
  %x = extractvalue %pair %p, 0
  %y = extractvalue %pair %p, 1
  %half = insertvalue %pair undef, i32 %x, 0
  %r = insertvalue %pair %half, i32 %y, 1
  ret %pair %r
}

define { i32, i1 } @bytes_cannot_overflow(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %r = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  ret { i32, i1 } %r
}

define i32 @frozen_for_all(i32 %x) {
  %r = freeze i32 %x
  call void @use(i32 %x)
  ret i32 %r
}
