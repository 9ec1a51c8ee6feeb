; RUN: optplay -passes=loop-simplify

declare i1 @test()

define i32 @all_three(i1 %c, i1 %d) {
entry:
  br i1 %c, label %header, label %other
other:
  br i1 %d, label %header, label %exit
header:
  %i = phi i32 [ 0, %entry ], [ 1, %other ], [ %one, %header ], [ %two, %second ]
  %one = add i32 %i, 1
  %again = call i1 @test()
  br i1 %again, label %header, label %second
second:
  %two = add i32 %i, 2
  %more = call i1 @test()
  br i1 %more, label %header, label %exit
exit:
  %r = phi i32 [ -1, %other ], [ %two, %second ]
  ret i32 %r
}

define i32 @two_loops_with_one_header() {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %i, %header ], [ %next, %advance ]
  %wait = call i1 @test()
  br i1 %wait, label %header, label %advance
advance:
  %next = add i32 %i, 1
  %more = call i1 @test()
  br i1 %more, label %header, label %exit
exit:
  ret i32 %next
}

define void @two_tests_one_exit(i32 %n, i32 %m) {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %first = icmp slt i32 %i, %n
  br i1 %first, label %second, label %exit
second:
  %limit = add i32 %m, 1
  %within = icmp slt i32 %i, %limit
  br i1 %within, label %latch, label %exit
latch:
  %next = add i32 %i, 1
  br label %header
exit:
  ret void
}
