; RUN: optplay -passes='loop-mssa(licm)'

@total = global i32 0
@scale = global i32 0
declare void @unknown()

define void @promoted(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %factor = load i32, ptr @scale
  %term = mul i32 %i, %factor
  %old = load i32, ptr @total
  %new = add i32 %old, %term
  store i32 %new, ptr @total
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Storing in the exit would add a write that another thread could see.
define void @sometimes_stored(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %hit = icmp eq i32 %i, 1000
  br i1 %hit, label %write, label %latch
write:
  store i32 %i, ptr @total
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @clobbered() {
entry:
  br label %loop
loop:
  call void @unknown()
  %flag = load i32, ptr @scale
  %again = icmp ne i32 %flag, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
