; Coming from %missing, the second test is sure
; to fail, so that path can skip it.

define i32 @lookup(ptr %p) {
entry:
  %isnull = icmp eq ptr %p, null
  br i1 %isnull, label %missing, label %present

missing:
  call void @log()
  br label %join

present:
  %value = load i32, ptr %p
  br label %join

join:
  %found = phi i32 [ -1, %missing ], [ %value, %present ]
  %ok = icmp sge i32 %found, 0
  br i1 %ok, label %good, label %bad

good:
  ret i32 %found

bad:
  ret i32 0
}

declare void @log()
