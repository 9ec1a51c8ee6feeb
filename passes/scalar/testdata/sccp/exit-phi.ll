; RUN: optplay -passes=sccp

define i32 @only_way_in(i32 %x) {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %exit, label %other
other:
  ret i32 1
exit:
  %last = phi i32 [ %x, %entry ]
  ret i32 %last
}

define i32 @one_of_two_ways_in(i32 %x) {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %exit, label %other
other:
  br label %exit
exit:
  %last = phi i32 [ %x, %entry ], [ 0, %other ]
  ret i32 %last
}
