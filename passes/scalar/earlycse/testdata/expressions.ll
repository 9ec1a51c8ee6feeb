; RUN: optplay -passes=early-cse

declare void @use(...)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @vote(i32) memory(none) nounwind willreturn convergent

define void @spellings(i32 %a, i32 %b, i32 %x, i32 %y, ptr %p) {
  %sum = add nsw i32 %a, %b
  %swapped = add i32 %b, %a
  %less = icmp slt i32 %a, %b
  %greater = icmp sgt i32 %b, %a
  %notless = icmp sge i32 %a, %b
  %pick = select i1 %less, i32 %x, i32 %y
  %inverted = select i1 %notless, i32 %y, i32 %x
  %min = select i1 %less, i32 %a, i32 %b
  %atmost = icmp sle i32 %a, %b
  %min.again = select i1 %atmost, i32 %a, i32 %b
  %max = select i1 %less, i32 %b, i32 %a
  %words = getelementptr inbounds i32, ptr %p, i64 2
  %bytes = getelementptr i8, ptr %p, i64 8
  %forwards = sub i32 %a, %b
  %backwards = sub i32 %b, %a
  call void (...) @use(i32 %sum, i32 %swapped, i1 %greater, i32 %pick, i32 %inverted, i32 %min, i32 %min.again, i32 %max)
  call void (...) @use(ptr %words, ptr %bytes, i32 %forwards, i32 %backwards)
  ret void
}

define void @scopes(i32 %a, i32 %b) {
entry:
  %first = call range(i32 0, 4) i32 @pure(i32 %a)
  %all = call i32 @vote(i32 %a)
  call void (...) @use(i32 %first, i32 %all)
  %less = icmp ult i32 %a, %b
  br i1 %less, label %then, label %else
then:
  %second = call range(i32 2, 8) i32 @pure(i32 %a)
  %some = call i32 @vote(i32 %a)
  %known = icmp ugt i32 %b, %a
  %product = mul i32 %a, %b
  call void (...) @use(i32 %second, i32 %some, i1 %known, i32 %product)
  ret void
else:
  %sibling = mul i32 %a, %b
  call void (...) @use(i1 %less, i32 %sibling)
  ret void
}
