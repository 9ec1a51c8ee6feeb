; RUN: optplay -passes='print<scalar-evolution>'

define i32 @f(ptr %a, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %wide = sext i32 %i to i64
  %element = getelementptr inbounds i32, ptr %a, i64 %wide
  store i32 %sum, ptr %element
  %more = add i32 %sum, %i
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  br label %doubling
doubling:
  %bit = phi i32 [ 1, %exit ], [ %twice, %doubling ]
  %twice = shl i32 %bit, 1
  %small = icmp ult i32 %twice, 100
  br i1 %small, label %doubling, label %done
done:
  ret i32 %twice
}

; %index trails the extension of %next, and so is that of %i.
define void @trailing_extension(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %loop ]
  %index = phi i32 [ 0, %entry ], [ %wide, %loop ]
  %unrelated = phi i32 [ 65536, %entry ], [ %wide, %loop ]
  %next = add i16 %i, 1
  %wide = sext i16 %next to i32
  %more = icmp slt i32 %wide, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
