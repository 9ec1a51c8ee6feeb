; Each rewrite is small, and opens the way for
; the next. The remarks give each one's reason.

define i32 @arithmetic(i32 %x, i32 %y) {
  %sum = add i32 %x, %y
  %back = sub i32 %sum, %y
  %times8 = mul i32 %back, 8
  %rest = urem i32 %y, 16
  %result = add i32 %times8, %rest
  ret i32 %result
}

define i1 @is_digit(i8 %c) {
  %above = icmp sge i8 %c, 48
  %below = icmp sle i8 %c, 57
  %both = and i1 %above, %below
  ret i1 %both
}

; Without nsw, x + 1 may wrap. Delete the flag.
define i1 @next_is_larger(i32 %x) {
  %next = add nsw i32 %x, 1
  %larger = icmp sgt i32 %next, %x
  ret i1 %larger
}
