; RUN: optplay -passes=globalopt
; A variable that never changes is a constant, if every access is in sight.
@limit = internal global i32 7
@table = internal global [3 x i16] [i16 1, i16 2, i16 3]
@visible = global i32 7
@device = internal global i32 7
@escapes = internal global i32 7
@from_outside = internal externally_initialized global i32 7
@counter = internal global i32 7
@shared = internal global [2 x i32] [i32 1, i32 2]

declare void @use(...)

define void @f(i64 %i) {
  store i32 7, ptr @limit
  %a = load i32, ptr @limit
  %b = load i16, ptr getelementptr (i8, ptr @table, i64 4)
  %p = getelementptr i16, ptr @table, i64 %i
  %c = load i16, ptr %p
  %d = load i32, ptr @visible
  %e = load volatile i32, ptr @device
  %f = load i32, ptr @escapes
  %g = load i32, ptr @from_outside
  %h = atomicrmw add ptr @counter, i32 1 monotonic
  %q = getelementptr i32, ptr @shared, i64 %i
  %j = load atomic i32, ptr %q acquire, align 4
  call void (...) @use(i32 %a, i16 %b, i16 %c, i32 %d, i32 %f, i32 %g, i32 %j, ptr @escapes)
  ret void
}
