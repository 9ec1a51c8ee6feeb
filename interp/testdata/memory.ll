declare ptr @malloc(i64)
declare void @free(ptr)
@constant = constant i32 7
@outside = external global i32

; @index([i32 4, 5, 6]; 2) = 6
; @index([i32 4, 5, 6]; 3) stops out of bounds: read of 4 bytes at offset 12 of an object of 12 bytes ... the pointer is to argument 1
; @index([i32 4, 5, 6]; -1) stops read through a pointer that is poison ... goes out of bounds ... %at =
; @index(null; 0) stops read through a null pointer
; @index(@outside; 0) stops @outside is not defined
define i32 @index(ptr %p, i64 %i) {
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  ret i32 %v
}

; @write(@constant; 0) stops write to a constant ... @constant
; @write("12345678"; 1) stops misaligned write
define void @write(ptr %p, i64 %offset) {
  %at = getelementptr i8, ptr %p, i64 %offset
  store i32 0, ptr %at
  ret void
}

; @after_free() stops use after free ... in @index ... called from @after_free ... %block = call ptr @malloc
define i32 @after_free() {
  %block = call ptr @malloc(i64 4)
  call void @free(ptr %block)
  %v = call i32 @index(ptr %block, i64 0)
  ret i32 %v
}

; @free_twice(0) stops double free
; @free_twice(1) stops free of a pointer that is 1 bytes from the start
define void @free_twice(i64 %offset) {
  %block = call ptr @malloc(i64 4)
  %at = getelementptr i8, ptr %block, i64 %offset
  call void @free(ptr %at)
  call void @free(ptr %at)
  ret void
}

define ptr @local() {
  %slot = alloca i32
  ret ptr %slot
}

; @after_return(1) stops use after return ... %slot = alloca
; @after_return(3000) stops dangling pointer
define void @after_return(i32 %calls) {
entry:
  %stale = call ptr @local()
  br label %loop
loop:
  %left = phi i32 [ %calls, %entry ], [ %next, %loop ]
  call ptr @local()
  %next = sub i32 %left, 1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  store i32 0, ptr %stale
  ret void
}

; @after_lifetime(true) stops write to a stack slot outside its lifetime
; @after_lifetime(false) stops the result is poison ... outside the slot's lifetime ... %slot = alloca
define noundef i32 @after_lifetime(i1 %writes) {
  %slot = alloca i32
  %other = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 1, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  %to = select i1 %writes, ptr %slot, ptr %other
  store i32 2, ptr %to
  %v = load i32, ptr %slot
  ret i32 %v
}

; The right address is not enough, even after copies as an integer and by memcpy; inttoptr picks the object anew.
; @neighbour(false) stops out of bounds ... %a = alloca
; @neighbour(true) = 9
define i32 @neighbour(i1 %cast) {
  %a = alloca i32
  %b = alloca i32
  %first = alloca ptr
  %second = alloca ptr
  store i32 9, ptr %b
  %from = ptrtoint ptr %a to i64
  %to = ptrtoint ptr %b to i64
  %distance = sub i64 %to, %from
  %moved = getelementptr i8, ptr %a, i64 %distance
  store ptr %moved, ptr %first
  %bits = load i64, ptr %first, align 8
  store i64 %bits, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %first, ptr %second, i64 8, i1 false)
  %copied = load ptr, ptr %first
  %fresh = inttoptr i64 %to to ptr
  %p = select i1 %cast, ptr %fresh, ptr %copied
  %v = load i32, ptr %p
  ret i32 %v
}

; @overlap("abcdef") stops memcpy of 4 bytes between places that overlap
define void @overlap(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

; @half_set(5) = 0b????????00000101
; @half_set(poison) = poison
define i16 @half_set(i8 %low) {
  %slot = alloca i16
  store i8 %low, ptr %slot
  %v = load i16, ptr %slot
  ret i16 %v
}

; @huge(9223372036854775807) stops more than the limit of 1048576 bytes
define void @huge(i64 %n) {
  alloca i64, i64 %n
  ret void
}

; @past_null() = poison
define i64 @past_null() {
  call void @llvm.lifetime.start.p0(ptr poison)
  ret i64 ptrtoint (ptr getelementptr inbounds (i8, ptr null, i64 8) to i64)
}
