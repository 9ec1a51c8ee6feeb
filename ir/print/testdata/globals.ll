; ModuleID = '<stdin>'
source_filename = "a\\b\22.c"
target datalayout = "e-i64:64"

module asm "one"
module asm "\09two"

%0 = type { i8, %pair }
%unknown = type opaque
%pair = type <{ i32, [2 x %"with space"] }>
%"with space" = type {}

$shared = comdat largest

$own = comdat any

@0 = private unnamed_addr constant [4 x i8] c"a\\\22\00", align 1
@"1x" = external thread_local(initialexec) addrspace(3) externally_initialized global %unknown
@own = linkonce_odr hidden global %0 zeroinitializer, section "s", partition "p", code_model "large", comdat, align 8, !note !0 #0
@weak = extern_weak dllimport global i128, no_sanitize_address, sanitize_memtag
@tls = dso_local thread_local local_unnamed_addr global { i1, i129, <2 x i8>, <2 x i8>, <2 x ptr> } { i1 true, i129 -340282366920938463463374607431768211456, <2 x i8> <i8 1, i8 poison>, <2 x i8> splat (i8 3), <2 x ptr> <ptr @0, ptr @0> }
@doubles = global [5 x double] [double 0.000000e+00, double -0.000000e+00, double 1.000000e-01, double 0x7FF0000000000000, double 0x7FF4000000000001]
@floats = global { float, float, half, bfloat, x86_fp80, fp128, ppc_fp128 } { float 0x3FB99999A0000000, float 0x7FF4000000000000, half 0xH3C00, bfloat 0xR3F80, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }
@distance = global i64 sub nsw (i64 ptrtoint (ptr @0 to i64), i64 ptrtoint (ptr @own to i64))
@pointers = global [6 x ptr] [ptr getelementptr inbounds nuw inrange(-1, 2) (i8, ptr @0, i64 1), ptr ptrauth (ptr @0, i32 1), ptr ptrauth (ptr @0, i32 1, i64 0, ptr @own), ptr no_cfi @f, ptr dso_local_equivalent @f, ptr blockaddress(@f, %1)]

@inside = weak alias i8, getelementptr (i8, ptr @0, i64 2)
@same = internal unnamed_addr alias i8, ptr @0

@chosen = ifunc void (), ptr @f

; Function Attrs: cold alignstack(8)
define weak_odr protected cc99 nonnull ptr @f() unnamed_addr #1 section "t" comdat($shared) align 16 gc "g" prefix i8 1 prologue i8 2 !note !0 {
  br label %1

1:                                                ; preds = %0
  ret ptr @0
}

declare !note !1 avr_intrcc  void @1(target("spirv.T", i8, 1), <vscale x 2 x i8>, ...) addrspace(1)

; Unknown intrinsic
declare void @llvm.not.known()

declare range(i8 -1, 3) i8 @values(ptr byval(%pair) align 4, ptr captures(address_is_null, ret: address, provenance) initializes((0, 4), (8, 9)), ptr captures(ret: read_provenance) dereferenceable(4), float nofpclass(nan pinf zero nsub))

; Function Attrs: allockind("alloc,zeroed") allocsize(0,1) memory(read, argmem: readwrite) uwtable(sync) vscale_range(1,4)
declare ptr @effects(i64, i64) #2

; Function Attrs: allocsize(0) memory(inaccessiblemem: write) uwtable
declare ptr @more(i64) #3

attributes #0 = { "key" }
attributes #1 = { cold alignstack=8 "k"="v\0A" }
attributes #2 = { allockind("alloc,zeroed") allocsize(0,1) memory(read, argmem: readwrite) uwtable(sync) vscale_range(1,4) }
attributes #3 = { allocsize(0) memory(inaccessiblemem: write) uwtable }

!odd\20name = !{!1, !DIExpression()}

!0 = distinct !{!0, null, !"s", ptr @0}
!1 = !{!0, !2}
!2 = !{}
