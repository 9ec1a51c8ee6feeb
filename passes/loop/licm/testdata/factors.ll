; RUN: optplay -passes='loop-mssa(licm)'
declare void @note(float)
declare i32 @search(i32) nounwind memory(none)

define i32 @scaled(i32 %a, i32 %b, i32 %c, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %next, %loop ]
  %y = phi i32 [ 2, %entry ], [ %x, %loop ]
  %xa = mul nsw i32 %x, %a
  %by = mul nsw i32 %b, %y
  %sum = add nsw i32 %xa, %by
  %next = mul nsw i32 %sum, %c
  %i.next = add i8 %i, 1
  %more = icmp ult i8 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

define void @shorter_chain(float %a, float %b) {
entry:
  br label %loop
loop:
  %x = phi float [ 0.0, %entry ], [ %next, %loop ]
  %half = fadd fast float %x, %a
  call void @note(float %half)
  %next = fadd fast float %half, %b
  br label %loop
}

; @search may never return, so only the call that nothing visible comes before may move.
define void @may_hang(i32 %a, i32 %b, ptr %p) {
entry:
  br label %loop
loop:
  %first = call i32 @search(i32 %a)
  store volatile i32 %first, ptr %p
  %second = call i32 @search(i32 %b)
  store volatile i32 %second, ptr %p
  br label %loop
}
