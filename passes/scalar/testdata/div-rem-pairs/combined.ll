; RUN: optplay -passes=div-rem-pairs

target triple = "x86_64-unknown-linux-gnu"

declare void @mayExit()

define i32 @remainderFirst(i32 %x, i32 noundef %y, i1 %c) {
entry:
  %rem = srem i32 %x, %y
  br i1 %c, label %then, label %join
then:
  %div = sdiv exact i32 %x, %y
  br label %join
join:
  %r = phi i32 [ %rem, %entry ], [ %div, %then ]
  ret i32 %r
}

define i32 @writtenOut(i32 %x, i32 %y) {
  %div = udiv i32 %x, %y
  %product = mul i32 %y, %div
  %rem = sub i32 %x, %product
  ret i32 %rem
}

define i32 @siblings(i32 %x, i32 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %div = udiv i32 %x, %y
  ret i32 %div
else:
  %rem = urem i32 %x, %y
  ret i32 %rem
}

define i32 @mayNeverDivide(i32 %x, i32 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %rem = urem i32 %x, %y
  br label %join
join:
  call void @mayExit()
  %div = udiv i32 %x, %y
  ret i32 %div
}
