; ModuleID = '<stdin>'
source_filename = "<stdin>"

declare i32 @callee(i32, ...)

declare void @plain()

define i32 @values(i32 %x, float %0, <2 x i32> %v, <vscale x 2 x i8> %s, ptr %"a b") {
  %a = add nuw nsw i32 %x, -1
  %2 = lshr exact i32 %a, 1
  %o = or disjoint i32 %a, %2
  %n = fneg fast float %0
  %m = fmul nnan nsz float %n, 2.000000e+00
  %c = icmp samesign ult i32 %a, %o
  %f = fcmp ninf ueq float %m, %0
  %t = trunc nuw i32 %a to i8
  %z = zext nneg i8 %t to i64
  %e = extractelement <2 x i32> %v, i64 %z
  %i = insertelement <2 x i32> %v, i32 %e, i32 0
  %s1 = shufflevector <2 x i32> %i, <2 x i32> poison, <3 x i32> <i32 1, i32 poison, i32 2>
  %s2 = shufflevector <vscale x 2 x i8> %s, <vscale x 2 x i8> splat (i8 1), <vscale x 2 x i32> zeroinitializer
  %s3 = shufflevector <2 x i32> %i, <2 x i32> %v, <2 x i32> poison
  %g = insertvalue { i8, [2 x i32] } undef, i32 %e, 1, 0
  %h = extractvalue { i8, [2 x i32] } %g, 1, 1
  %q = select nnan i1 %c, float %m, float %n
  %r = freeze i32 %h
  %w = va_arg ptr %"a b", i32
  %k = notail call fastcc noundef i32 (i32, ...) @callee(i32 signext %r, i8 1) #1 [ "deopt"(i32 1), "other"() ]
  call void asm sideeffect alignstack inteldialect "nop", "~{memory}"()
  ret i32 %k
}

define void @memory(ptr %p, i64 %n) {
entry:
  %one = alloca i32, align 4
  %wide = alloca inalloca i8, i64 1, align 2
  %many = alloca i8, i64 %n, align 1, addrspace(5)
  %l = load atomic volatile i32, ptr %p syncscope("singlethread") acquire, align 4, !range !0
  store i32 %l, ptr %one, align 4
  %g = getelementptr nusw nuw { i8, i32 }, ptr %p, i64 %n, i32 1
  fence syncscope("agent") seq_cst
  %x = cmpxchg weak volatile ptr %g, i32 0, i32 1 acq_rel monotonic, align 4
  %r = atomicrmw volatile umax ptr %g, i32 1 release, align 4
  ret void
}

define i32 @forward(i32 %x, ...) {
  %r = musttail call i32 (i32, ...) @callee(i32 %x, ...)
  ret i32 %r
}

define void @control(i32 %x, i1 %c, ptr %p) {
entry:
  switch i32 %x, label %0 [
    i32 1, label %join
    i32 2, label %join
  ]

0:                                                ; preds = %join, %a.label.so.long.that.it.leaves.no.room.for.any.padding, %entry
  br i1 %c, label %join, label %a.label.so.long.that.it.leaves.no.room.for.any.padding

a.label.so.long.that.it.leaves.no.room.for.any.padding: ; preds = %0
  indirectbr ptr %p, [label %0, label %"the end"]

join:                                             ; preds = %0, %entry, %entry
  %v = phi i32 [ 1, %entry ], [ 1, %entry ], [ %x, %0 ]
  callbr void asm "", "!i"()
          to label %0 [label %"the end"]

dead:                                             ; No predecessors!
  unreachable

"the end":                                        ; preds = %join, %a.label.so.long.that.it.leaves.no.room.for.any.padding
  ret void
}

define void @landing() personality ptr @plain {
  invoke void @plain()
          to label %ok unwind label %pad

ok:                                               ; preds = %0
  ret void

pad:                                              ; preds = %0
  %e = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %e
}

define void @funclets() personality ptr @plain {
  invoke void @plain()
          to label %ok unwind label %choose

choose:                                           ; preds = %0
  %s = catchswitch within none [label %catch] unwind label %clean

catch:                                            ; preds = %choose
  %c = catchpad within %s [ptr null, i32 64]
  call void @plain() [ "funclet"(token %c) ]
  catchret from %c to label %ok

clean:                                            ; preds = %choose
  %k = cleanuppad within none []
  cleanupret from %k unwind to caller

ok:                                               ; preds = %catch, %0
  ret void
}

define ptr addrspace(1) @collected(ptr addrspace(1) %p) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @plain, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %p) ]
  %q = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0) ; (%p, %p)
  ret ptr addrspace(1) %q
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32 immarg, i32 immarg) #0

declare token @llvm.experimental.gc.statepoint.p0(i64 immarg, i32 immarg, ptr, i32 immarg, i32 immarg, ...)

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(none) }
attributes #1 = { nounwind }

!0 = !{i32 0, i32 2}
