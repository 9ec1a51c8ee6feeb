; The last load repeats the first on one path
; only. gvn loads on the other path too, and
; joins the two with a phi. Delete noalias, and
; the store may change what %p points to.

define i32 @twice(ptr noalias %p, ptr %out, i1 %c) {
entry:
  br i1 %c, label %then, label %else

then:
  %first = load i32, ptr %p
  store i32 7, ptr %out
  call void @use(i32 %first) memory(none)
  br label %join

else:
  br label %join

join:
  %second = load i32, ptr %p
  ret i32 %second
}

declare void @use(i32)
