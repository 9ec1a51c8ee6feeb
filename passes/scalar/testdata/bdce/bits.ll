; RUN: optplay -passes=bdce

define i32 @shifted_out(i32 %x, i32 %y) {
  %square = mul i32 %y, %y
  %low = and i32 %square, 15
  %both = or i32 %x, %low
  %high = lshr i32 %both, 4
  ret i32 %high
}

define i32 @sign_not_needed(i8 %x) {
  %wide = sext i8 %x to i32
  %low = and i32 %wide, 255
  ret i32 %low
}

; Without the mask the sum may overflow, so it must lose its flags.
define i8 @flags_go(i32 %x) {
  %masked = and i32 %x, 255
  %sum = add nuw nsw i32 %masked, 1
  %byte = trunc i32 %sum to i8
  ret i8 %byte
}

; A carry brings the low bits up.
define i32 @carry(i32 %x, i32 %y) {
  %odd = or i32 %x, 1
  %sum = add i32 %odd, %y
  %high = lshr i32 %sum, 4
  ret i32 %high
}

define i32 @effects_stay() {
  %x = call i32 @read()
  %none = and i32 %x, 0
  ret i32 %none
}

declare i32 @read()
