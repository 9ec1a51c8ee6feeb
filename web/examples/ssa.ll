; int clamp(int x, int limit) {
;   int result = x;
;   if (x > limit) result = limit;
;   return result;
; }
; A front end keeps every variable in memory.
; mem2reg turns them into values, with a phi
; where two paths meet.

define i32 @clamp(i32 %x, i32 %limit) {
entry:
  %x.addr = alloca i32
  %result = alloca i32
  store i32 %x, ptr %x.addr
  %first = load i32, ptr %x.addr
  store i32 %first, ptr %result
  %again = load i32, ptr %x.addr
  %over = icmp sgt i32 %again, %limit
  br i1 %over, label %cap, label %done

cap:
  store i32 %limit, ptr %result
  br label %done

done:
  %answer = load i32, ptr %result
  ret i32 %answer
}
