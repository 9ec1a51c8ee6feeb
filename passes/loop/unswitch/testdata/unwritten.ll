; RUN: optplay -passes='loop-mssa(simple-loop-unswitch<nontrivial>)'

; Once the flag is clear, nothing sets it.
define void @drain(ptr %flag, ptr noalias %out, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
  %state = load i8, ptr %flag
  %busy = icmp ne i8 %state, 0
  br i1 %busy, label %work, label %latch
work:
  store i8 %i, ptr %flag
  br label %latch
latch:
  store i8 %i, ptr %out
  %i.next = add i8 %i, 1
  %more = icmp ult i8 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Here %out may be the flag.
define void @shared(ptr %flag, ptr %out, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
  %state = load i8, ptr %flag
  %busy = icmp ne i8 %state, 0
  br i1 %busy, label %work, label %latch
work:
  store i8 %i, ptr %flag
  br label %latch
latch:
  store i8 %i, ptr %out
  %i.next = add i8 %i, 1
  %more = icmp ult i8 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
