; RUN: optplay -passes='print<domtree>,print<postdomtree>,print<domfrontier>,print<loops>'

define void @f(i1 %c) {
entry:
  br label %outer
outer:
  br i1 %c, label %inner, label %after
inner:
  br i1 %c, label %inner, label %outer
after:
  br i1 %c, label %endless, label %exit
endless:
  br label %endless
exit:
  ret void
}
