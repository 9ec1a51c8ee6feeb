; RUN: optplay -passes='require<globals-aa>,function(gvn)'
; No argument can point to @hidden. One may point to @lent, though @clobber keeps no copy of its address.
@hidden = internal global i32 0
@lent = internal global i32 0

define i32 @forwards(ptr %p) {
  store i32 1, ptr @hidden
  store i32 2, ptr %p
  %v = load i32, ptr @hidden
  ret i32 %v
}

define i32 @clobber(ptr captures(none) %p) {
  store i32 1, ptr @lent
  store i32 2, ptr %p
  %v = load i32, ptr @lent
  ret i32 %v
}

define i32 @lends() {
  %v = call i32 @clobber(ptr @lent)
  ret i32 %v
}
