; RUN: optplay -passes=move-auto-init

declare void @use(ptr)

define void @onePath(i1 %c) {
entry:
  %buffer = alloca [16 x i8]
  %always = alloca i32
  call void @llvm.memset.p0.i64(ptr %buffer, i8 -86, i64 16, i1 false), !annotation !0
  store i32 0, ptr %always, !annotation !0
  %v = load i32, ptr %always
  br i1 %c, label %then, label %exit
then:
  call void @use(ptr %buffer)
  br label %exit
exit:
  ret void
}

define void @notIntoALoop(i1 %c, i1 %again) {
entry:
  %x = alloca i32
  store i32 0, ptr %x, !annotation !0
  br i1 %c, label %before, label %exit
before:
  br label %loop
loop:
  call void @use(ptr %x)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

!0 = !{!"auto-init"}
