; RUN: optplay -passes=indvars
target datalayout = "e-i64:64-n8:16:32:64"

declare void @show(i32, i32, i32, i1, i1)
declare void @showf(float)

define void @bounded() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %same = urem i32 %i, 100
  %digit = srem i32 %i, 10
  %third = sdiv i32 %i, 3
  %small = icmp slt i32 %i, 50
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %i, i32 7)
  %overflows = extractvalue { i32, i1 } %pair, 1
  call void @show(i32 %same, i32 %digit, i32 %third, i1 %small, i1 %overflows)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 50
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @whole_floats() {
entry:
  br label %loop
loop:
  %x = phi float [ 1.0, %entry ], [ %next, %loop ]
  call void @showf(float %x)
  %next = fadd float %x, 2.0
  %more = fcmp olt float %next, 20.0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Adding 1 to 2^24 changes nothing, so this loop never ends.
define void @stuck_float() {
entry:
  br label %loop
loop:
  %x = phi float [ 0.0, %entry ], [ %next, %loop ]
  call void @showf(float %x)
  %next = fadd float %x, 1.0
  %more = fcmp olt float %next, 20000000.0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
