; RUN: optplay -passes=memcpyopt
; The target has no memset or memcpy for an intrinsic to become.
target triple = "nvptx64-nvidia-cuda"

define void @fill(ptr %p) {
  store [8 x i32] zeroinitializer, ptr %p
  ret void
}

define void @copy(ptr noalias %to, ptr %from) {
  %whole = load [8 x i32], ptr %from
  store [8 x i32] %whole, ptr %to
  ret void
}
