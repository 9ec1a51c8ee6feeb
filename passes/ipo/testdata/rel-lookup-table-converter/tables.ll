; RUN: optplay -passes=rel-lookup-table-converter

target triple = "x86_64-apple-macosx"

@no = private unnamed_addr constant [3 x i8] c"no\00"
@yes = private unnamed_addr constant [4 x i8] c"yes\00"
@elsewhere = external constant i8
@words = private unnamed_addr constant [2 x ptr] [ptr @no, ptr @yes]
@mixed = private unnamed_addr constant [2 x ptr] [ptr @no, ptr @elsewhere]

define ptr @word(i64 %i) {
  %at = getelementptr inbounds ptr, ptr @words, i64 %i
  %p = load ptr, ptr %at
  ret ptr %p
}

define ptr @notAllOurs(i64 %i) {
  %at = getelementptr inbounds [2 x ptr], ptr @mixed, i64 0, i64 %i
  %p = load ptr, ptr %at
  ret ptr %p
}
