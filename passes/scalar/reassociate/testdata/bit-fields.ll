; RUN: optplay -passes=reassociate

define i32 @stay_grouped(i32 %a, i32 %b, i32 %c) {
  %high = and i32 %a, 61440
  %middle = shl nuw nsw i32 %b, 6
  %low = and i32 %c, 63
  %rest = or disjoint i32 %middle, %low
  %all = or disjoint i32 %high, %rest
  ret i32 %all
}
