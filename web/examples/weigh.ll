; int weigh(int *a, int n, int w) {
;   int total = 0;
;   for (int i = 0; i < n; i++)
;     total += a[i] * 8 + a[i] + w * w;
;   return total;
; }
; Edit the IR or the pipeline. Select a pass to
; see the IR after it, or its diff.

define i32 @weigh(ptr %a, i32 %n, i32 %w) {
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
  %at = getelementptr i32, ptr %a, i32 %index
  %x = load i32, ptr %at
  %scaled = mul nsw i32 %x, 8
  %again = load i32, ptr %at
  %both = add nsw i32 %scaled, %again
  %square = mul nsw i32 %w, %w
  %term = add nsw i32 %both, %square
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
