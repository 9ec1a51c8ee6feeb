; RUN: optplay -passes=constraint-elimination
; A comparison is decided by the branches and assumptions above it, taken together.

declare void @use(i1)
declare void @may_exit()

define i1 @chain(i32 %a, i32 %b, i32 %c) {
entry:
  %ab = icmp ult i32 %a, %b
  %bc = icmp ult i32 %b, %c
  %both = and i1 %ab, %bc
  br i1 %both, label %in, label %out
in:
  %ca = icmp ult i32 %c, %a
  %same = icmp eq i32 %a, %c
  call void @use(i1 %same)
  %other_reading = icmp slt i32 %a, %c
  call void @use(i1 %other_reading)
  ret i1 %ca
out:
  %either_may_have_failed = icmp uge i32 %a, %b
  ret i1 %either_may_have_failed
}

define i1 @decided_on_one_edge(i32 %a, i32 %b) {
entry:
  %early = icmp sle i32 %a, %b
  %less = icmp slt i32 %a, %b
  br i1 %less, label %then, label %join
then:
  br label %join
join:
  %r = phi i1 [ %early, %then ], [ %early, %entry ]
  ret i1 %r
}

define i1 @signed_to_unsigned(i32 %i, i32 %n) {
entry:
  %below = icmp slt i32 %i, %n
  %natural = icmp sge i32 %i, 0
  %both = select i1 %below, i1 %natural, i1 false
  br i1 %both, label %in, label %out
in:
  %r = icmp ult i32 %i, %n
  ret i1 %r
out:
  ret i1 false
}

define i1 @assumed_too_late(i8 %a, i8 %b) {
  %before = icmp ule i8 %a, %b
  call void @use(i1 %before)
  call void @may_exit()
  %less = icmp ult i8 %a, %b
  call void @llvm.assume(i1 %less)
  %after = icmp ule i8 %a, %b
  ret i1 %after
}

define i1 @cases(i8 %x) {
entry:
  switch i8 %x, label %other [ i8 3, label %three
                               i8 4, label %shared
                               i8 9, label %shared ]
three:
  %small = icmp ult i8 %x, 5
  ret i1 %small
shared:
  %unknown = icmp ult i8 %x, 5
  ret i1 %unknown
other:
  ret i1 false
}

define i1 @first_operand_decides_second(i8 %x) {
  %big = icmp ugt i8 %x, 20
  %middling = icmp ugt i8 %x, 7
  %r = select i1 %big, i1 %middling, i1 false
  ret i1 %r
}

define i1 @second_operand_may_be_poison(i8 %x, i8 %y) {
  %sum = add nuw i8 %x, %y
  %loose = icmp ult i8 %x, 20
  %tight = icmp ult i8 %sum, 7
  %r = select i1 %loose, i1 %tight, i1 false
  ret i1 %r
}
