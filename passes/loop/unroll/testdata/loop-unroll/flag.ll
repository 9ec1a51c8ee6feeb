; RUN: optplay -passes=loop-unroll -unroll-count=2
declare void @use(i32)

; The count is odd, so only the first copy keeps its test.
define void @leaves_midway(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 101
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The second copy reads what the first has read.
define i32 @rereads(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %wide = zext i32 %i to i64
  %at = getelementptr i32, ptr %p, i64 %wide
  %a = load i32, ptr %at
  %after = getelementptr i32, ptr %at, i64 1
  %b = load i32, ptr %after
  %product = mul i32 %a, %b
  %sum = add i32 %old, %product
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum
}

; Here it may have changed.
define void @rereads_after_a_write(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = load i32, ptr %p
  call void @use(i32 %a)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}
