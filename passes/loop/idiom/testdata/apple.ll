; RUN: optplay -passes=loop-idiom
target triple = "arm64-apple-macosx14.0.0"

define i32 @set_bits(i64 %x, i32 %from) {
entry:
  %none = icmp eq i64 %x, 0
  br i1 %none, label %done, label %loop
loop:
  %n = phi i32 [ %from, %entry ], [ %n.next, %loop ]
  %rest = phi i64 [ %x, %entry ], [ %cleared, %loop ]
  %less = add i64 %rest, -1
  %cleared = and i64 %less, %rest
  %n.next = add i32 %n, 1
  %last = icmp eq i64 %cleared, 0
  br i1 %last, label %done, label %loop
done:
  %count = phi i32 [ %from, %entry ], [ %n.next, %loop ]
  ret i32 %count
}

define void @sevens(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 7, ptr %at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %i.next, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i64 @wide_length(ptr %s) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %at = getelementptr inbounds i32, ptr %s, i64 %i
  %c = load i32, ptr %at
  %i.next = add i64 %i, 1
  %end = icmp eq i32 %c, 0
  br i1 %end, label %done, label %loop
done:
  ret i64 %i
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"wchar_size", i32 4}
