declare i32 @unknown()
declare i32 @puts(ptr)
declare void @abort()
declare i32 @printf(ptr, ...)

; @sign(1) = 1
; @sign(127) stops branch on poison ... br i1 %positive ... breaks its promise (nsw) ... %next = add nsw
; @sign(undef) stops branch on undef ... given as undef ... %x
; @sign(-5) stops control reached unreachable
define i8 @sign(i8 %x) {
  %next = add nsw i8 %x, 1
  %positive = icmp sgt i8 %next, 0
  br i1 %positive, label %yes, label %no
yes:
  ret i8 1
no:
  unreachable
}

; @divide(<i8 9, i8 poison>; <i8 -2, i8 3>) = <-4, poison>
; @divide(<i8 1, i8 1>; <i8 1, i8 0>) stops division by zero
; @divide(<i8 -128, i8 1>; <i8 -1, i8 1>) stops signed division overflows
; @divide(<i8 1, i8 1>; <i8 1, i8 poison>) stops division by poison
define <2 x i8> @divide(<2 x i8> %x, <2 x i8> %y) {
  %q = sdiv <2 x i8> %x, %y
  ret <2 x i8> %q
}

; @promises(3; "a"; 1) = {3, argument 2, 1}
; @promises(10; null; inf) = {poison, poison, poison}
define {i8, ptr, float} @promises(i8 range(i8 0, 10) %n, ptr nonnull %p, float nofpclass(inf) %x) {
  %a = insertvalue {i8, ptr, float} poison, i8 %n, 0
  %b = insertvalue {i8, ptr, float} %a, ptr %p, 1
  %c = insertvalue {i8, ptr, float} %b, float %x, 2
  ret {i8, ptr, float} %c
}

; @flag(i8 1) = 1
; @flag(i8 2) stops the value is poison, but is marked noundef ... breaks its promise (range)
; @flag(null) stops dereferenceable promise through a null pointer
define i8 @flag(ptr dereferenceable(1) %p) {
  %v = load i8, ptr %p, !range !{i8 0, i8 2}, !noundef !{}
  ret i8 %v
}

; @wide(0xffffffffffffffff; 70) = 21778071482940061660475383254915754229760
; @wide(1; 200) = 0
define i200 @wide(i200 %x, i200 %n) {
  %shifted = shl i200 %x, %n
  %frozen = freeze i200 %shifted
  ret i200 %frozen
}

; @mask(<i1 1, i1 0, i1 1, i1 0>) = 5
define i4 @mask(<4 x i1> %v) {
  %slot = alloca <4 x i1>
  store <4 x i1> %v, ptr %slot
  %n = load i4, ptr %slot
  ret i4 %n
}

; Phis take their values at once.
; @swaps(2) = 2
; @swaps(3) = 1
; @swaps(-1) stops limit of 100000 steps
define i8 @swaps(i32 %n) {
entry:
  br label %loop
loop:
  %a = phi i8 [ 1, %entry ], [ %b, %loop ]
  %b = phi i8 [ 2, %entry ], [ %a, %loop ]
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %a
}

; @calls(@swaps; 3) stops the call's type is not that of @swaps
; @calls(null; 0) stops call through a null pointer
; @calls(@unknown; 0) stops @unknown is not defined
; @calls(@deep; 0) stops deeper than the limit of 100 ... and from 90 more
; @calls(@same; 4) = 4
define i32 @calls(ptr %f, i32 %x) personality ptr @unknown {
  %v = invoke i32 %f(i32 %x) to label %done unwind label %thrown
done:
  ret i32 %v
thrown:
  %e = landingpad i32 cleanup
  resume i32 %e
}

define i32 @same(i32 %x) {
  ret i32 %x
}

define i32 @deep(i32 %x) {
  %v = call i32 @deep(i32 %x)
  ret i32 %v
}

; @shout("hello") stops writes more than the limit of 1000 bytes
define void @shout(ptr %text) {
  br label %loop
loop:
  call i32 @puts(ptr %text)
  br label %loop
}

; @scalable() stops cannot run values of type <vscale x 2 x i8>
define void @scalable() {
  add <vscale x 2 x i8> zeroinitializer, zeroinitializer
  ret void
}

; @print("%d %d"; 1) stops asks for more arguments
; @print("%d"; poison) stops a value to be printed is poison
; @print("%d"; 1) stops called abort
define void @print(ptr %format, i32 %x) {
  call i32 (ptr, ...) @printf(ptr %format, i32 %x)
  call void @abort()
  unreachable
}

; @masked([i8 1, 2]; <i1 1, i1 1, i1 0>) = <1, 2, 9>
; @masked([i8 1, 2]; <i1 1, i1 0, i1 1>) stops out of bounds
define <3 x i8> @masked(ptr %p, <3 x i1> %mask) {
  %v = call <3 x i8> @llvm.masked.load.v3i8.p0(ptr %p, <3 x i1> %mask, <3 x i8> splat (i8 9))
  ret <3 x i8> %v
}

; @nothing(1) = []
define [0 x i32] @nothing(i8 %x) {
  ret [0 x i32] zeroinitializer
}
