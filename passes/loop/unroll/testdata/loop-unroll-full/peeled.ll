; RUN: optplay -passes=loop-unroll-full
declare void @use(i32)

; The phi is 1 from the second iteration on.
define void @first_is_special(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %started = phi i32 [ 0, %entry ], [ 1, %loop ]
  call void @use(i32 %started)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The comparison is false from the third on.
define void @first_two_are_special(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %early = icmp ult i32 %i, 2
  %v = select i1 %early, i32 7, i32 8
  store i32 %v, ptr %p
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The comparison is true only in the last.
define i32 @last_is_special(ptr %p, i32 %from, i32 %n) {
entry:
  %last = add i32 %n, -1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %ends = icmp eq i32 %i, %last
  %v = select i1 %ends, i32 7, i32 8
  store i32 %v, ptr %p
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %v
}
