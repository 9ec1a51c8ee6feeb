; RUN: optplay -passes=instcombine
target datalayout = "n8:16:32:64"

declare void @work()
declare void @note(i1)

define void @unless(i1 %c) {
entry:
  %not = xor i1 %c, true
  br i1 %not, label %busy, label %done
busy:
  call void @work()
  br label %done
done:
  ret void
}

define void @no_choice(i1 %c) {
entry:
  br i1 %c, label %done, label %done
done:
  ret void
}

define void @known_inside(i1 %c) {
entry:
  br i1 %c, label %busy, label %done
busy:
  call void @note(i1 %c)
  br label %done
done:
  ret void
}

define i32 @letter(i32 %word) {
entry:
  %byte = and i32 %word, 255
  switch i32 %byte, label %other [ i32 97, label %a
                                   i32 200, label %b ]
a:
  ret i32 1
b:
  ret i32 2
other:
  ret i32 0
}

define void @dead_end(ptr %p) {
  store i32 1, ptr %p
  unreachable
}
