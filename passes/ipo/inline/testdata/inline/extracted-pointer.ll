; RUN: optplay -passes=inline

declare { ptr, i64 } @slice()

define internal void @copy_first(ptr noalias %to) {
  %slice = call { ptr, i64 } @slice()
  %from = extractvalue { ptr, i64 } %slice, 0
  %byte = load i8, ptr %from
  store i8 %byte, ptr %to
  ret void
}

define internal void @through_a_pair(ptr noalias %to) {
  %pair = insertvalue { ptr, i64 } poison, ptr %to, 0
  %same = extractvalue { ptr, i64 } %pair, 0
  store i8 1, ptr %to
  store i8 2, ptr %same
  ret void
}

define void @caller(ptr %p) {
  call void @copy_first(ptr %p)
  call void @through_a_pair(ptr %p)
  ret void
}
