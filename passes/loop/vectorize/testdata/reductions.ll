; RUN: optplay -passes=loop-vectorize -force-vector-width=4 -force-vector-interleave=1

; The sum of one lane may overflow where the whole does not, so nsw goes.
; DIFFERS: both loops are left in loop form, with exits of their own.
define i32 @sum(ptr %a, i32 %start, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ %start, %entry ], [ %new, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %new = add nsw i32 %acc, %x
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %new
}

; Floats may be summed in another order with reassoc.
; DIFFERS: both loops are left in loop form, with exits of their own.
define float @float_sum(ptr %a, float %start, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi float [ %start, %entry ], [ %new, %loop ]
  %from = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %from
  %new = fadd reassoc float %acc, %x
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret float %new
}

; A maximum written as a select.
; DIFFERS: opt does not vectorize this.
define float @float_max(ptr %a, float %start, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi float [ %start, %entry ], [ %new, %loop ]
  %from = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %from
  %above = fcmp nnan ogt float %x, %acc
  %new = select nsz i1 %above, float %x, float %acc
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret float %new
}

; The result changes at most once.
; DIFFERS: both loops are left in loop form, with exits of their own.
define i32 @any_negative(ptr %a, i32 %start, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ %start, %entry ], [ %new, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %bad = icmp slt i32 %x, 0
  %new = select i1 %bad, i32 1, i32 %acc
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %new
}

; Only the last store of the total matters.
; DIFFERS: both loops are left in loop form, with exits of their own.
define i32 @stored(ptr %a, i32 %start, i64 %n, ptr noalias %total) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ %start, %entry ], [ %new, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %new = add i32 %acc, %x
  store i32 %new, ptr %total
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %new
}

; The total before the last element is wanted, so the scalar loop does the last iteration.
; DIFFERS: opt does not vectorize this.
define i32 @stale(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ 0, %entry ], [ %new, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %new = add i32 %acc, %x
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %acc
}

; The last index that matches is also the greatest.
; DIFFERS: both loops are left in loop form, with exits of their own.
define i32 @last_zero(ptr %a, i32 %start) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ %start, %entry ], [ %new, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i32 %i
  %x = load i32, ptr %from
  %hit = icmp eq i32 %x, 0
  %new = select i1 %hit, i32 %i, i32 %acc
  %next = add nuw nsw i32 %i, 1
  %more = icmp ne i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret i32 %new
}
