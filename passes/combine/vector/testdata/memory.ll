; RUN: optplay -passes=vector-combine
target triple = "x86_64-unknown-linux-gnu"

define <4 x float> @room_to_load(ptr dereferenceable(16) %p) nofree nosync {
  %x = load float, ptr %p, align 4
  %v = insertelement <4 x float> poison, float %x, i64 0
  ret <4 x float> %v
}

define <4 x float> @no_room(ptr dereferenceable(12) %p) nofree nosync {
  %x = load float, ptr %p, align 4
  %v = insertelement <4 x float> poison, float %x, i64 0
  ret <4 x float> %v
}

define <4 x float> @watched(ptr dereferenceable(16) %p) nofree nosync sanitize_address {
  %x = load float, ptr %p, align 4
  %v = insertelement <4 x float> poison, float %x, i64 0
  ret <4 x float> %v
}

define <4 x float> @padded(ptr dereferenceable(16) %p) nofree nosync {
  %x = load <2 x float>, ptr %p, align 4
  %v = shufflevector <2 x float> %x, <2 x float> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  ret <4 x float> %v
}

define i32 @load_lane(ptr %p) {
  %v = load <4 x i32>, ptr %p, align 16
  %x = extractelement <4 x i32> %v, i64 2
  ret i32 %x
}

define i32 @overwritten(ptr %p, ptr %q) {
  %v = load <4 x i32>, ptr %p, align 16
  store i32 0, ptr %q, align 4
  %x = extractelement <4 x i32> %v, i64 2
  ret i32 %x
}

define void @store_lane(ptr %p, i32 %x, i32 noundef %i) {
  %lane = and i32 %i, 3
  %v = load <4 x i32>, ptr %p, align 16
  %w = insertelement <4 x i32> %v, i32 %x, i32 %lane
  store <4 x i32> %w, ptr %p, align 16
  ret void
}

define void @any_lane(ptr %p, i32 %x, i32 noundef %i) {
  %v = load <4 x i32>, ptr %p, align 16
  %w = insertelement <4 x i32> %v, i32 %x, i32 %i
  store <4 x i32> %w, ptr %p, align 16
  ret void
}
