; RUN: optplay -passes=instcombine

@left = global [8 x i32] zeroinitializer
@right = global [8 x i32] zeroinitializer

define ptr @there_and_back(ptr %p, i64 %n, i64 %m) {
  %rest = sub i64 %m, %n
  %first = getelementptr i32, ptr %p, i64 %n
  %r = getelementptr i32, ptr %first, i64 %rest
  ret ptr %r
}

define ptr @row_and_column(ptr %p, i64 %row, i64 %column) {
  %index = add i64 %row, %column
  %r = getelementptr i32, ptr %p, i64 %index
  ret ptr %r
}

define ptr @bytes_to_elements(ptr %p, i64 %bytes) {
  %count = sdiv exact i64 %bytes, 12
  %r = getelementptr [3 x i32], ptr %p, i64 %count
  ret ptr %r
}

define ptr @field_of_either(i1 %c) {
  %table = select i1 %c, ptr @left, ptr @right
  %r = getelementptr inbounds i8, ptr %table, i64 12
  ret ptr %r
}
