target datalayout = "E-p:32:32"
@number = global i80 u0x0102030405060708090A
@pointer = global ptr getelementptr (i8, ptr @number, i32 1)

; @bytes() = <2, 3>
define <2 x i8> @bytes() {
  %p = load ptr, ptr @pointer
  %pair = load i16, ptr %p, align 1
  %v = bitcast i16 %pair to <2 x i8>
  ret <2 x i8> %v
}

; @address() = @number + 1
define ptr @address() {
  %p = load ptr, ptr @pointer
  ret ptr %p
}
