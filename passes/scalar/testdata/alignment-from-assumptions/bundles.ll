; RUN: optplay -passes=alignment-from-assumptions

define void @stride(ptr %p, i64 %n) {
entry:
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 32) ]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %at, align 4
  %next = add nuw nsw i64 %i, 4
  %more = icmp ult i64 %next, 16
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @offset(ptr %p, ptr %q) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 32, i32 24) ]
  %at = getelementptr i8, ptr %p, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %at, i64 8, i1 false)
  store ptr %at, ptr %q, align 1
  ret void
}

define i32 @onlyOnOnePath(ptr %p, i1 %c) {
entry:
  br i1 %c, label %sure, label %join
sure:
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 32) ]
  br label %join
join:
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

; Declared after its calls, as clang writes it.
declare void @llvm.assume(i1)
