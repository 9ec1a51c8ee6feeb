; RUN: optplay -passes=loop-unroll-full -unroll-threshold=5
@fixed = constant [4 x i32] [i32 0, i32 1, i32 0, i32 0]
@variable = global [4 x i32] [i32 0, i32 1, i32 0, i32 0]

; The copies are over the budget, but nearly all of them folds away.
define i32 @constant_table(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ %from, %entry ], [ %sum, %loop ]
  %at = getelementptr [4 x i32], ptr @fixed, i32 0, i32 %i
  %weight = load i32, ptr %at
  %term = mul i32 %weight, %n
  %sum = add i32 %old, %term
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum
}

; Here too little does.
define i32 @variable_table(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ %from, %entry ], [ %sum, %loop ]
  %at = getelementptr [4 x i32], ptr @variable, i32 0, i32 %i
  %weight = load i32, ptr %at
  %term = mul i32 %weight, %n
  %sum = add i32 %old, %term
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum
}
