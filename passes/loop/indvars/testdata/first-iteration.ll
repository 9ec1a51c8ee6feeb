; RUN: optplay -passes=indvars
target datalayout = "n8:16:32:64"
declare void @use(i8)

; The index only falls, and the loop ends before it wraps.
define void @counts_down(i8 %n, i8 %length) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %n, %entry ], [ %index, %body ]
  %index = add i8 %i, -1
  %fits = icmp ult i8 %index, %length
  %left = icmp ne i8 %i, 0
  %go = and i1 %fits, %left
  br i1 %go, label %body, label %done
body:
  call void @use(i8 %index)
  br label %loop
done:
  ret void
}

define void @below_a_fraction(i8 %length, i8 %by) {
entry:
  %part = lshr i8 %length, %by
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp ult i8 %i, %part
  br i1 %more, label %body, label %done
body:
  %fits = icmp ult i8 %i, %length
  %flag = zext i1 %fits to i8
  call void @use(i8 %flag)
  %i.next = add nuw i8 %i, 1
  br label %loop
done:
  ret void
}

define void @only_zeros_leave(i8 %x) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 2, %entry ], [ %i.next, %loop ]
  %up = shl i8 %x, %i
  %exact = lshr i8 %up, 2
  %lossy = lshr i8 %up, 3
  call void @use(i8 %exact)
  call void @use(i8 %lossy)
  %i.next = add i8 %i, 1
  %more = icmp ult i8 %i.next, 7
  br i1 %more, label %loop, label %done
done:
  ret void
}
