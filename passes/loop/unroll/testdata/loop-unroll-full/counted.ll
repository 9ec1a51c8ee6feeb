; RUN: optplay -passes=loop-unroll-full
declare void @use(i32)

; The copies fold as they are made.
define i32 @sums_to_a_constant(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %sum = add i32 %old, %i
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum
}

; A hundred copies are over the budget.
define void @too_long(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Even three are too many here.
define void @for_size(ptr %p, i32 %from, i32 %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Only loop-unroll takes a loop of unknown count.
define void @unknown(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
