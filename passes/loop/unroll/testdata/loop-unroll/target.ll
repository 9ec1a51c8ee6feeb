; RUN: optplay -passes=loop-unroll
target triple = "x86_64-unknown-linux-gnu"

declare void @use(i32)

; As many copies as fill the loop buffer and divide the count.
define void @divides(ptr %p, i32 %from, i32 %n) "target-cpu"="x86-64" {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  %at = getelementptr i32, ptr %p, i32 %i
  store i32 %n, ptr %at
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}

; At most four iterations.
define void @bounded(ptr %p, i32 %from, i32 %n) "target-cpu"="x86-64" {
entry:
  %few = and i32 %n, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %i, %few
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Unrolling does not pay round a call.
define void @calls(ptr %p, i32 %from, i32 %n) "target-cpu"="x86-64" {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Nor is it known to pay without a processor.
define void @no_processor(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}
