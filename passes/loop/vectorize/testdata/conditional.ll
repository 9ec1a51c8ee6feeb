; RUN: optplay -passes=loop-vectorize -force-vector-width=4 -force-vector-interleave=1
target triple = "x86_64-unknown-linux-gnu"

@table = global [64 x i32] zeroinitializer

; Lanes that skip the division divide by 1, and each store has its own branch.
; DIFFERS: both loops are left in loop form, with exits of their own.
define void @divide(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %wanted = icmp ne i32 %x, 0
  br i1 %wanted, label %then, label %latch
then:
  %q = sdiv i32 100, %x
  store i32 %q, ptr %from
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; This target can skip lanes.
; DIFFERS: both loops are left in loop form, with exits of their own.
define void @masked(ptr noalias %a, ptr %b, i64 %n) "target-features"="+avx2" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %wanted = icmp ne i32 %x, 0
  br i1 %wanted, label %then, label %latch
then:
  %other = getelementptr inbounds i32, ptr %b, i64 %i
  %y = load i32, ptr %other
  store i32 %y, ptr %from
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; All of the table can be read, so the load needs no mask.
; DIFFERS: both loops are left in loop form, with exits of their own.
define void @within_table(ptr noalias %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %wanted = icmp ne i32 %x, 0
  br i1 %wanted, label %then, label %latch
then:
  %other = getelementptr inbounds i32, ptr @table, i64 %i
  %y = load i32, ptr %other
  br label %latch
latch:
  %z = phi i32 [ %y, %then ], [ 5, %loop ]
  store i32 %z, ptr %from
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, 64
  br i1 %more, label %loop, label %done
done:
  ret void
}
