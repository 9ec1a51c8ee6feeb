; RUN: optplay -passes=instsimplify

declare void @work()

define i1 @tested_before(i32 %n) {
entry:
  %few = icmp ult i32 %n, 4
  br i1 %few, label %inside, label %outside
inside:
  %r = icmp ult i32 %n, 40
  ret i1 %r
outside:
  ret i1 false
}

define i32 @same_on_both_edges(i1 %c, i32 %x) {
entry:
  br i1 %c, label %busy, label %done
busy:
  call void @work()
  br label %done
done:
  %r = phi i32 [ %x, %busy ], [ %x, %entry ]
  ret i32 %r
}

define i32 @even_either_way(i1 %c) {
entry:
  br i1 %c, label %busy, label %done
busy:
  call void @work()
  br label %done
done:
  %n = phi i32 [ 6, %busy ], [ 10, %entry ]
  %r = urem i32 %n, 2
  ret i32 %r
}

define i1 @one_implies_other(i32 %n) {
  %few = icmp ult i32 %n, 4
  %some = icmp ult i32 %n, 40
  %r = icmp ule i1 %few, %some
  ret i1 %r
}

define i1 @sum_cannot_be_small(i32 %n) {
  %more = add nuw i32 %n, 5
  %small = icmp ult i32 %more, 7
  %large = icmp ugt i32 %n, 5
  %r = and i1 %small, %large
  ret i1 %r
}

define i1 @odd_is_not_zero(i32 %x) {
  %odd = or i32 %x, 1
  %r = icmp eq i32 %odd, 0
  ret i1 %r
}
