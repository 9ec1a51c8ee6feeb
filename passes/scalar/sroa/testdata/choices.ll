; RUN: optplay -passes=sroa

define i32 @select_of_locals(i1 %c) {
  %a = alloca [2 x i32]
  %second = getelementptr inbounds i32, ptr %a, i64 1
  store i32 1, ptr %a
  store i32 2, ptr %second
  %p = select i1 %c, ptr %a, ptr %second
  %v = load i32, ptr %p
  ret i32 %v
}

; %other may not be readable, so its load needs a branch.
define i32 @select_with_a_stranger(i1 %c, ptr %other) {
entry:
  %a = alloca i32
  store i32 1, ptr %a
  %p = select i1 %c, ptr %a, ptr %other
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @phi_of_locals(i1 %c) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %b, %other ]
  %v = load i32, ptr %p
  ret i32 %v
}
