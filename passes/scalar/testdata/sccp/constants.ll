; RUN: optplay -passes=sccp

; %x stays 1 only if %never does not run, and %never does not run only if %x stays 1.
define i32 @optimist(i1 %again) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %next, %latch ]
  %changed = icmp ne i32 %x, 1
  br i1 %changed, label %never, label %latch
never:
  br label %latch
latch:
  %next = phi i32 [ 2, %never ], [ %x, %loop ]
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %next
}

define i32 @two_values(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %x = phi i32 [ 3, %entry ], [ 5, %then ]
  ret i32 %x
}

define i32 @field(i32 %unknown) {
  %a = insertvalue { i32, i32 } poison, i32 %unknown, 0
  %b = insertvalue { i32, i32 } %a, i32 7, 1
  %seven = extractvalue { i32, i32 } %b, 1
  ret i32 %seven
}

@table = constant [2 x i32] [i32 10, i32 20]
@variable = global i32 30

define void @loads() {
  %p = getelementptr i32, ptr @table, i64 1
  %known = load i32, ptr %p
  %watched = load volatile i32, ptr %p
  %mutable = load i32, ptr @variable
  call void (...) @use(i32 %known, i32 %watched, i32 %mutable)
  ret void
}

define void @branch_on_undef() {
entry:
  br i1 undef, label %a, label %b
a:
  ret void
b:
  ret void
}

declare void @use(...)
