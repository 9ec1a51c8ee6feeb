; RUN: optplay -passes=instcombine
target datalayout = "n8:16:32:64"

declare void @work()
declare i1 @again()
declare void @use(i32, i32)

define i32 @one_or_the_other(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %busy, label %done
busy:
  call void @work()
  br label %done
done:
  %a = phi i32 [ %x, %busy ], [ 0, %entry ]
  %b = phi i32 [ 0, %busy ], [ %y, %entry ]
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @bytes(i32 %n, i8 %x, i8 %y) {
entry:
  switch i32 %n, label %done [ i32 1, label %first
                               i32 2, label %second ]
first:
  %a = zext i8 %x to i32
  br label %done
second:
  %b = zext i8 %y to i32
  br label %done
done:
  %r = phi i32 [ 200, %entry ], [ %a, %first ], [ %b, %second ]
  ret i32 %r
}

define void @counter_is_never_read() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i1 @is_none(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %busy, label %done
busy:
  %odd = or i32 %x, 1
  call void @work()
  br label %done
done:
  %count = phi i32 [ %odd, %busy ], [ %y, %entry ]
  %r = icmp eq i32 %count, 0
  ret i1 %r
}

define i32 @handed_round(i32 %x) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %x, %entry ], [ %b, %latch ]
  %c = call i1 @again()
  br i1 %c, label %busy, label %latch
busy:
  call void @work()
  br label %latch
latch:
  %b = phi i32 [ %a, %loop ], [ %x, %busy ]
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  ret i32 %b
}

define void @twins(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %busy, label %done
busy:
  call void @work()
  br label %done
done:
  %a = phi i32 [ %x, %busy ], [ %y, %entry ]
  %b = phi i32 [ %y, %entry ], [ %x, %busy ]
  call void @use(i32 %a, i32 %b)
  ret void
}
