; dce deletes what nothing uses, then what only
; that used. It keeps the volatile load, and the
; call, which may have effects.

declare i32 @unknown(i32)

define i32 @dead(i32 %x, ptr %port) {
  %square = mul i32 %x, %x
  %cube = mul i32 %square, %x
  %read = load volatile i32, ptr %port
  %called = call i32 @unknown(i32 %x)
  %sum = add i32 %cube, %called
  %kept = add i32 %x, 1
  ret i32 %kept
}
