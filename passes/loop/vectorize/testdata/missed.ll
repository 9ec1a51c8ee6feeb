; RUN: optplay -passes=loop-vectorize
target triple = "x86_64-unknown-linux-gnu"

declare void @use(i64)

; Without reassoc, the order of a sum of floats matters.
define float @exact_sum(ptr %a, float %start, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi float [ %start, %entry ], [ %new, %loop ]
  %from = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %from
  %new = fadd float %acc, %x
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret float %new
}

; Not a reduction: two operations are mixed.
define i32 @hash(ptr %a, i32 %start, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ %start, %entry ], [ %new, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %scaled = mul i32 %acc, 31
  %new = add i32 %scaled, %x
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %new
}

; Each iteration reads what the one before wrote.
define void @spread(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %y = mul i32 %x, 3
  %to = getelementptr inbounds i32, ptr %from, i64 1
  store i32 %y, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Two lanes may hit one bucket.
define void @histogram(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i64, ptr %a, i64 %i
  %x = load i64, ptr %from
  %bucket = getelementptr inbounds i32, ptr %b, i64 %x
  %old = load i32, ptr %bucket
  %new = add i32 %old, 1
  store i32 %new, ptr %bucket
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The total is not in a register.
define void @in_memory(ptr %total, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = load i64, ptr %total
  %new = add i64 %old, %i
  store i64 %new, ptr %total
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A call.
define void @calls(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A volatile store.
define void @device(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store volatile i32 0, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The count depends on the data.
define void @until_zero(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i64, ptr %a, i64 %i
  %x = load i64, ptr %from
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %x
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Vector units cannot divide integers.
define void @divisions(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i64, ptr %a, i64 %i
  %x = load i64, ptr %from
  %q = udiv i64 %n, %x
  store i64 %q, ptr %from
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
