; RUN: optplay -passes=memcpyopt
; The cycle has two ways in. Each round copies the byte that the round before set, so the copy is needed.
define void @walk(ptr noalias %out, i1 %late) {
entry:
  %bytes = alloca [8 x i8]
  br i1 %late, label %test, label %step
step:
  %i = phi i64 [ 0, %entry ], [ %j, %test ]
  %here = getelementptr i8, ptr %bytes, i64 %i
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %here, i64 1, i1 false)
  %ahead = getelementptr i8, ptr %here, i64 1
  store i8 7, ptr %ahead
  %next = add i64 %i, 1
  br label %test
test:
  %j = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp ult i64 %j, 4
  br i1 %more, label %step, label %done
done:
  ret void
}
