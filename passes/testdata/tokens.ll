; Values that no phi may hold, in places where passes like to make one.

declare void @g()
declare i32 @pers(...)
declare void @use(ptr addrspace(1))
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

; Two exits resume tokens, each after a call.
define ptr addrspace(1) @two_pads(ptr addrspace(1) %p, i1 %k, i1 %inv) gc "statepoint-example" personality ptr @pers {
entry:
  br i1 %k, label %loop, label %other
other:
  %u = invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %p) ] to label %done unwind label %pad2
loop:
  %i = phi i32 [0, %entry], [%n, %latch]
  br i1 %inv, label %a, label %b
a:
  call void @g()
  br label %b
b:
  %t = invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %p) ] to label %latch unwind label %pad
latch:
  %n = add i32 %i, 1
  %e = icmp ult i32 %n, 3
  br i1 %e, label %loop, label %done
pad:
  %lp = landingpad token cleanup
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %lp, i32 0, i32 0)
  call void @use(ptr addrspace(1) %r)
  resume token %lp
pad2:
  %lp2 = landingpad token cleanup
  call void @g()
  resume token %lp2
done:
  ret ptr addrspace(1) null
}

; The exit of the loop is a landing pad that gives a token, and has a way in from outside.
define void @shared_pad(i1 %inv) personality ptr @pers {
entry:
  invoke void @g() to label %loop unwind label %pad
loop:
  %i = phi i32 [0, %entry], [%n, %latch]
  br i1 %inv, label %a, label %b
a:
  call void @g()
  br label %b
b:
  invoke void @g() to label %latch unwind label %pad
latch:
  %n = add i32 %i, 1
  %e = icmp ult i32 %n, 3
  br i1 %e, label %loop, label %done
pad:
  %lp = landingpad token cleanup
  call void @g()
  br label %res
res:
  resume token %lp
done:
  ret void
}

; Copies of this loop must share its landing pad.
define void @own_pad(i1 %inv, i32 %m) personality ptr @pers {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%n, %latch]
  br i1 %inv, label %a, label %b
a:
  invoke void @g() to label %b unwind label %pad
b:
  invoke void @g() to label %latch unwind label %pad
latch:
  %n = add i32 %i, 1
  %e = icmp ult i32 %n, %m
  br i1 %e, label %loop, label %done, !llvm.loop !0
pad:
  %lp = landingpad token cleanup
  call void @g()
  br i1 %inv, label %res, label %res2
res:
  resume token %lp
res2:
  call void @g()
  resume token %lp
done:
  ret void
}

define void @thrower() personality ptr @pers {
  invoke void @g() to label %ok unwind label %pad
ok:
  ret void
pad:
  %lp = landingpad token cleanup
  resume token %lp
}
; Inlining would merge two tokens.
define void @catcher() personality ptr @pers {
  invoke void @thrower() to label %ok unwind label %pad
ok:
  ret void
pad:
  %lp = landingpad token cleanup
  call void @g()
  resume token %lp
}

; The token of the header is used after the loop, once the relocate has sunk.
define ptr addrspace(1) @header_token(ptr addrspace(1) %p, i1 %inv, i32 %m) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%n, %latch]
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %p) ]
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  %e = icmp ult i32 %i, 3
  br i1 %e, label %body, label %done
body:
  br i1 %inv, label %a, label %latch
a:
  call void @g()
  br label %latch
latch:
  %n = add i32 %i, 1
  br label %loop
done:
  ret ptr addrspace(1) %r
}

; The arms end alike but for their tokens, and the join could be threaded.
define ptr addrspace(1) @diamond(ptr addrspace(1) %p, i1 %k) gc "statepoint-example" {
entry:
  br i1 %k, label %a, label %b
a:
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %p) ]
  call void @g()
  %r = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  br label %j
b:
  %u = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 1, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %p) ]
  %s = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %u, i32 0, i32 0)
  br label %j
j:
  %x = phi ptr addrspace(1) [%r, %a], [%s, %b]
  %v = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %x) ]
  br i1 %k, label %y, label %z
y:
  call void @g()
  br label %z
z:
  %w = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %v, i32 0, i32 0)
  ret ptr addrspace(1) %w
}

declare void @keep(ptr)
; A lifetime marker takes no phi either, and this one lies outside the loop of its alloca.
define void @lifetime_out(i32 %m, i1 %inv) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%n, %latch]
  %s = alloca i32
  call void @llvm.lifetime.start.p0(ptr %s)
  call void @keep(ptr %s)
  br i1 %inv, label %a, label %latch
a:
  call void @g()
  br label %latch
latch:
  %n = add i32 %i, 1
  %e = icmp ult i32 %n, 3
  br i1 %e, label %loop, label %done
done:
  call void @llvm.lifetime.end.p0(ptr %s)
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 2}
