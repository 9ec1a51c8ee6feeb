; RUN: optplay -passes=instcombine
; Here the fwrite that follows the standard has another name, and -mregparm=3 holds for it too.
target triple = "i386-apple-macosx10.8"

@word = constant [3 x i8] c"hi\00"

declare i32 @fputs(ptr inreg, ptr inreg)

define void @f(ptr %stream) {
  call i32 @fputs(ptr inreg @word, ptr inreg %stream)
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"NumRegisterParameters", i32 3}
