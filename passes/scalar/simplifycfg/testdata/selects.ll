; RUN: optplay -passes=simplifycfg

; Both arms are cheap.
define i32 @cheap(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %else
then:
  %t = add nsw i32 %x, 1
  br label %join
else:
  %e = shl i32 %x, 2
  br label %join
join:
  %r = phi i32 [ %t, %then ], [ %e, %else ]
  ret i32 %r
}

; The division may be by zero.
define i32 @may_trap(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %then, label %else
then:
  %t = sdiv i32 %x, %y
  br label %join
else:
  %e = shl i32 %x, 2
  br label %join
join:
  %r = phi i32 [ %t, %then ], [ %e, %else ]
  ret i32 %r
}

; The pointer may be invalid.
define i32 @may_fault(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %else
then:
  %t = load i32, ptr %p
  br label %join
else:
  br label %join
join:
  %r = phi i32 [ %t, %then ], [ 0, %else ]
  ret i32 %r
}

; The load is safe, but its promise held on one path only.
define i32 @safe_load(i1 %c, ptr align 4 dereferenceable(4) %p) {
entry:
  br i1 %c, label %then, label %else
then:
  %t = load i32, ptr %p, !noundef !{}
  br label %join
else:
  br label %join
join:
  %r = phi i32 [ %t, %then ], [ 0, %else ]
  ret i32 %r
}

; The address has just been written, so writing it again goes unnoticed.
define void @store_again(i1 %c, ptr %p, i32 %x) {
entry:
  store i32 0, ptr %p
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %p
  br label %join
join:
  ret void
}

; It has only been read: it may be constant, or shared with another thread.
define i32 @store_after_load(i1 %c, ptr %p, i32 %x) {
entry:
  %old = load i32, ptr %p
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %p
  br label %join
join:
  ret i32 %old
}

define void @two_guarded_stores(i1 %c, i1 %d, ptr %p) {
entry:
  br i1 %c, label %first, label %middle
first:
  store i32 1, ptr %p
  br label %middle
middle:
  br i1 %d, label %second, label %end
second:
  store i32 2, ptr %p
  br label %end
end:
  ret void
}
