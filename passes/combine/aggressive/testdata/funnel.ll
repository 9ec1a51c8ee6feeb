; RUN: optplay -passes=aggressive-instcombine
; A branch around the shift by zero goes. The half that it protected from poison is frozen.

define i16 @rotate(i16 %x, i16 %y, i16 %n) {
entry:
  %skip = icmp eq i16 %n, 0
  br i1 %skip, label %join, label %shift
shift:
  %rest = sub i16 16, %n
  %high = shl i16 %x, %n
  %low = lshr i16 %x, %rest
  %both = or i16 %low, %high
  br label %join
join:
  %r = phi i16 [ %x, %entry ], [ %both, %shift ]
  ret i16 %r
}

define i16 @right(i16 %x, i16 %y, i16 %n) {
entry:
  %skip = icmp eq i16 %n, 0
  br i1 %skip, label %join, label %shift
shift:
  %rest = sub i16 16, %n
  %high = shl i16 %x, %rest
  %low = lshr i16 %y, %n
  %both = or i16 %low, %high
  br label %join
join:
  %r = phi i16 [ %y, %entry ], [ %both, %shift ]
  ret i16 %r
}

define i16 @other_half(i16 %x, i16 %y, i16 %n) {
entry:
  %skip = icmp eq i16 %n, 0
  br i1 %skip, label %join, label %shift
shift:
  %rest = sub i16 16, %n
  %high = shl i16 %x, %rest
  %low = lshr i16 %y, %n
  %both = or i16 %low, %high
  br label %join
join:
  %r = phi i16 [ %x, %entry ], [ %both, %shift ]
  ret i16 %r
}

define i16 @other_guard(i16 %x, i16 %y, i16 %n) {
entry:
  %skip = icmp eq i16 %n, 1
  br i1 %skip, label %join, label %shift
shift:
  %rest = sub i16 16, %n
  %high = shl i16 %x, %n
  %low = lshr i16 %x, %rest
  %both = or i16 %low, %high
  br label %join
join:
  %r = phi i16 [ %x, %entry ], [ %both, %shift ]
  ret i16 %r
}
