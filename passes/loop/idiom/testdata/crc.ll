; RUN: optplay -passes=loop-idiom
target triple = "x86_64-unknown-linux-gnu"

define i8 @lowest_first(i8 noundef %start, i16 noundef %message) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %data = phi i16 [ %message, %entry ], [ %data.next, %loop ]
  %r = phi i8 [ %start, %entry ], [ %r.next, %loop ]
  %low = trunc i16 %data to i8
  %mixed = xor i8 %r, %low
  %bit = and i8 %mixed, 1
  %clear = icmp eq i8 %bit, 0
  %shifted = lshr i8 %r, 1
  %reduced = xor i8 %shifted, -116
  %r.next = select i1 %clear, i8 %shifted, i8 %reduced
  %data.next = lshr i16 %data, 1
  %i.next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %i, 15
  br i1 %more, label %loop, label %done
done:
  ret i8 %r.next
}

; DIFFERS: opt indexes the table by %start unfrozen, which is undefined behaviour if that is poison.
define i16 @highest_first(i16 %start) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %r = phi i16 [ %start, %entry ], [ %r.next, %loop ]
  %shifted = shl i16 %r, 1
  %reduced = xor i16 %shifted, 4129
  %set = icmp slt i16 %r, 0
  %r.next = select i1 %set, i16 %reduced, i16 %shifted
  %i.next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %i, 15
  br i1 %more, label %loop, label %done
done:
  ret i16 %r.next
}

; It tests a bit that stays.
define i16 @no_crc(i16 noundef %start) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %r = phi i16 [ %start, %entry ], [ %r.next, %loop ]
  %shifted = lshr i16 %r, 1
  %reduced = xor i16 %shifted, 4129
  %set = icmp slt i16 %r, 0
  %r.next = select i1 %set, i16 %reduced, i16 %shifted
  %i.next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %i, 7
  br i1 %more, label %loop, label %done
done:
  ret i16 %r.next
}
