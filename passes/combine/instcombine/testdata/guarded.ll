; RUN: optplay -passes=instcombine
target datalayout = "e-n8:16:32:64"

declare void @use(...)

define i32 @clamped_quotient(i32 %x) {
  %q = sdiv i32 %x, 100
  %low = icmp slt i32 %q, 1
  %high = icmp sgt i32 %q, 255
  %capped = select i1 %high, i32 255, i32 %q
  %r = select i1 %low, i32 1, i32 %capped
  ret i32 %r
}

define i32 @product_of_phi(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %some, label %join
some:
  call void (...) @use()
  br label %join
join:
  %p = phi i32 [ 0, %entry ], [ %x, %some ]
  %r = mul i32 %p, %y
  ret i32 %r
}

define void @either_negative(i32 %x, i32 %y) {
entry:
  %a = icmp slt i32 %x, 0
  %b = icmp slt i32 %y, 0
  %bad = or i1 %a, %b
  br i1 %bad, label %fail, label %done
fail:
  call void (...) @use()
  br label %done
done:
  ret void
}

define i1 @few_trips(i32 %n) {
entry:
  %runs = icmp sgt i32 %n, 0
  br i1 %runs, label %count, label %none
count:
  %last = add i32 %n, -1
  %few = icmp ult i32 %last, 7
  ret i1 %few
none:
  ret i1 false
}
