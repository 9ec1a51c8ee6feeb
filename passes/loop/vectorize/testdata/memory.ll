; RUN: optplay -passes=loop-vectorize -force-vector-width=4 -force-vector-interleave=1

; The two may overlap, unless %b is just ahead of %a.
; DIFFERS: both loops are left in loop form, with exits of their own.
define void @copy(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; An element is read two iterations after it is written, so there are two lanes.
; DIFFERS: opt does not vectorize this.
define void @distance_two(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %from, i64 2
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Going opposite ways, the two must not overlap at all.
; DIFFERS: both loops are left in loop form, with exits of their own.
define void @mirror(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %back = sub i64 0, %i
  %to = getelementptr inbounds i32, ptr %b, i64 %back
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Both fields of a pair share one load and one store.
; DIFFERS: both loops are left in loop form, with exits of their own.
define void @swap_fields(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %left = getelementptr inbounds [2 x i16], ptr %a, i64 %i
  %right = getelementptr inbounds i16, ptr %left, i64 1
  %x = load i16, ptr %left
  %y = load i16, ptr %right
  store i16 %y, ptr %left
  store i16 %x, ptr %right
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; An array pads each x86_fp80 and a vector does not, so these are loaded one by one.
; DIFFERS: both loops are left in loop form, with exits of their own.
define void @padded(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds x86_fp80, ptr %a, i64 %i
  %x = load x86_fp80, ptr %from
  %short = fptrunc x86_fp80 %x to float
  %to = getelementptr inbounds float, ptr %b, i64 %i
  store float %short, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The counter is narrower than its bound, so both the count and the address rest on its not wrapping.
; DIFFERS: both loops are left in loop form, with exits of their own.
define void @narrow_counter(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = zext i32 %i to i64
  %to = getelementptr inbounds i32, ptr %a, i64 %index
  store i32 %i, ptr %to
  %next = add i32 %i, 1
  %wide = zext i32 %next to i64
  %more = icmp ult i64 %wide, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The stores are made together at the second, so the load of %left must not move up to that of %right.
; DIFFERS: both loops are left in loop form, with exits of their own.
define void @reread(ptr %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %left = getelementptr inbounds [2 x i64], ptr %a, i64 %i
  %right = getelementptr inbounds i64, ptr %left, i64 1
  store i64 %i, ptr %left
  %x = load i64, ptr %right
  store i64 %n, ptr %right
  %y = load i64, ptr %left
  %sum = add i64 %x, %y
  %to = getelementptr inbounds i64, ptr %b, i64 %i
  store i64 %sum, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
