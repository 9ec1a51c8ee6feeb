; int sum(int n) {
;   int total = 0;
;   for (int i = 0; i < n; i++) total += i * 4;
;   return total;
; }
; Edit the IR or the pipeline. Select a pass to
; see the IR after it, or its diff.

define i32 @sum(i32 %n) {
entry:
  %total = alloca i32
  %i = alloca i32
  store i32 0, ptr %total
  store i32 0, ptr %i
  br label %test

test:
  %index = load i32, ptr %i
  %more = icmp slt i32 %index, %n
  br i1 %more, label %body, label %exit

body:
  %term = mul nsw i32 %index, 4
  %old = load i32, ptr %total
  %new = add nsw i32 %old, %term
  store i32 %new, ptr %total
  br label %step

step:
  %next = add nsw i32 %index, 1
  store i32 %next, ptr %i
  br label %test

exit:
  %result = load i32, ptr %total
  ret i32 %result
}
