; RUN: optplay -passes=inline

define internal void @copy(ptr noalias %to, ptr %from) {
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  ret void
}

define void @both_ways(ptr %a, ptr %b) {
  call void @copy(ptr %a, ptr %b)
  call void @copy(ptr %b, ptr %a)
  ret void
}
