; RUN: optplay -passes=instcombine
target datalayout = "n8:16:32:64"

declare void @work()
declare void @use(i32)

define i1 @at_least(i32 %age) {
  %r = icmp sge i32 %age, 18
  ret i1 %r
}

define i1 @which_way(i1 %c) {
entry:
  br i1 %c, label %busy, label %done
busy:
  call void @work()
  br label %done
done:
  %status = phi i32 [ 7, %busy ], [ 3, %entry ]
  %r = icmp eq i32 %status, 7
  ret i1 %r
}

define i1 @both_small(i32 %x, i32 %y) {
  %a = and i32 %x, 63
  %b = lshr i32 %y, 8
  %r = icmp slt i32 %a, %b
  ret i1 %r
}

define i1 @no_distance(i32 %x, i32 %y) {
  %distance = sub i32 %x, %y
  call void @use(i32 %distance)
  %r = icmp eq i32 %distance, 0
  ret i1 %r
}

define i1 @chosen_is_large(i1 %c, i32 %x) {
  %size = select i1 %c, i32 100, i32 %x
  %r = icmp ugt i32 %size, 64
  ret i1 %r
}

define i1 @same_element(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %b = getelementptr inbounds i32, ptr %p, i64 %j
  %r = icmp eq ptr %a, %b
  ret i1 %r
}

define i1 @same_address(ptr %p, ptr %q) {
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %r = icmp ult i64 %a, %b
  ret i1 %r
}

define i1 @complements(i32 %x, i32 %y) {
  %a = xor i32 %x, -1
  %b = xor i32 %y, -1
  %r = icmp slt i32 %a, %b
  ret i1 %r
}
