; RUN: optplay -passes=gvn

; DIFFERS: opt makes one integer of %v unfrozen, which is poison if a lane that is not loaded is.
define i16 @last_lane(ptr %p, <4 x i16> %v) {
  store <4 x i16> %v, ptr %p
  %at = getelementptr i8, ptr %p, i64 6
  %lane = load i16, ptr %at
  ret i16 %lane
}

define i16 @no_lane_is_poison(ptr %p, <4 x i16> noundef %v) {
  store <4 x i16> %v, ptr %p
  %lane = load i16, ptr %p
  ret i16 %lane
}

; DIFFERS: opt casts through an integer.
define <2 x i32> @other_lanes(ptr %p, <4 x i16> %v) {
  store <4 x i16> %v, ptr %p
  %pairs = load <2 x i32>, ptr %p
  ret <2 x i32> %pairs
}
