; RUN: optplay -passes=loop-vectorize
target triple = "x86_64-unknown-linux-gnu"

; The stores are next to each other if the step is 1, which a test finds out.
; DIFFERS: both loops are left in loop form, with exits of their own.
define void @sieve(ptr %a, i64 %step, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %multiple = mul i64 %i, %step
  %to = getelementptr inbounds i8, ptr %a, i64 %multiple
  store i8 1, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
