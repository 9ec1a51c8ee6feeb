; One function for each decision that a flag moves. flags_test.go says which.

@sink = global i32 0
@table = constant [8 x i32] [i32 0, i32 0, i32 3, i32 0, i32 0, i32 0, i32 5, i32 0]

declare void @use(i32)

define void @plain(i32 %x) {
  call void @use(i32 %x)
  call void @use(i32 %x)
  call void @use(i32 %x)
  call void @use(i32 %x)
  ret void
}

define void @hinted(i32 %x) inlinehint {
  call void @use(i32 %x)
  call void @use(i32 %x)
  call void @use(i32 %x)
  call void @use(i32 %x)
  ret void
}

define void @chilly(i32 %x) cold {
  call void @use(i32 %x)
  call void @use(i32 %x)
  call void @use(i32 %x)
  call void @use(i32 %x)
  ret void
}

define void @calls(i32 %x) {
  call void @plain(i32 %x)
  ret void
}

define void @calls_hinted(i32 %x) {
  call void @hinted(i32 %x)
  ret void
}

define void @calls_cold(i32 %x) {
  call void @chilly(i32 %x)
  ret void
}

define void @calls_seldom(i1 %c, i32 %x) {
entry:
  br i1 %c, label %rare, label %done, !prof !0
rare:
  call void @plain(i32 %x)
  br label %done
done:
  ret void
}

define void @calls_often(i1 %c, i32 %x) {
entry:
  br label %loop
loop:
  call void @plain(i32 %x)
  br i1 %c, label %done, label %loop, !prof !0
done:
  ret void
}

define void @six(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr @sink
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 6
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @six_small(i32 %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr @sink
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 6
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @thousand(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr @sink
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @prime(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr @sink
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 1009
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @counted(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr @sink
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @bounded(i32 %n) {
entry:
  %low = and i32 %n, 3
  %bound = add i32 %low, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr @sink
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %bound
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @folds(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr @table, i32 %i
  %a = load i32, ptr %at
  %b = mul i32 %a, %a
  %c = xor i32 %b, %i
  %d = mul i32 %c, %c
  store volatile i32 %d, ptr @sink
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @settles(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %first = phi i32 [ 1, %entry ], [ 0, %loop ]
  store volatile i32 %first, ptr @sink
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @fill(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i32 %i
  store i32 7, ptr %at
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, 64
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @sums(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @while(i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %test
done:
  ret void
}

define void @invariant(i1 noundef %c, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %then, label %latch
then:
  call void @use(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @retests(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %join
then:
  call void @use(i32 0)
  br label %join
join:
  %known = phi i1 [ true, %then ], [ %d, %entry ]
  store volatile i32 1, ptr @sink
  br i1 %known, label %again, label %done
again:
  call void @use(i32 2)
  br label %done
done:
  ret void
}

define void @implies(i32 %x, i32 %least) {
entry:
  %large = icmp sgt i32 %x, %least
  br i1 %large, label %then, label %done
then:
  %y = load volatile i32, ptr @sink
  %other = icmp eq i32 %y, 0
  br i1 %other, label %inner, label %done
inner:
  %enough = icmp sge i32 %x, %least
  br i1 %enough, label %again, label %done
again:
  call void @use(i32 2)
  br label %done
done:
  ret void
}

define i32 @diamond(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add i32 %x, 1
  br label %join
right:
  %b = xor i32 %x, 2
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

define i32 @shared_join(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %d, label %head, label %join
head:
  call void @use(i32 0)
  br i1 %c, label %arm, label %join
arm:
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %arm ], [ %x, %head ], [ 0, %entry ]
  ret i32 %r
}

define void @alike(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add i32 %x, 1
  call void @use(i32 0)
  store volatile i32 %a, ptr @sink
  call void @use(i32 %x)
  br label %done
right:
  %b = xor i32 %x, 2
  call void @use(i32 0)
  call void @plain(i32 %b)
  call void @use(i32 %x)
  br label %done
done:
  ret void
}

define void @both(i1 %c, i32 %x) {
entry:
  br i1 %c, label %second, label %done
second:
  %sum = add i32 %x, 1
  %d = icmp eq i32 %sum, 7
  br i1 %d, label %then, label %done
then:
  call void @use(i32 0)
  br label %done
done:
  ret void
}

define void @empty_header(i1 %c, i1 %d) {
entry:
  br i1 %c, label %before, label %other
other:
  call void @use(i32 1)
  br label %before
before:
  br label %loop
loop:
  call void @use(i32 0)
  br i1 %d, label %loop, label %done
done:
  ret void
}

define i32 @looks_up(i32 %x) {
entry:
  switch i32 %x, label %done [ i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d ]
a:
  br label %done
b:
  br label %done
c:
  br label %done
d:
  br label %done
done:
  %r = phi i32 [ 0, %a ], [ 1, %b ], [ 2, %c ], [ 3, %d ], [ 9, %entry ]
  ret i32 %r
}

define void @in_range(i32 %x) {
entry:
  switch i32 %x, label %done [ i32 1, label %then  i32 2, label %then  i32 3, label %then ]
then:
  call void @use(i32 0)
  br label %done
done:
  ret void
}

define i32 @partly(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = mul i32 %x, 3
  call void @use(i32 %a)
  br label %join
right:
  br label %join
join:
  %b = mul i32 %x, 3
  ret i32 %b
}

define i32 @partly_loaded(i1 %c, ptr %p) {
entry:
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p
  br label %join
right:
  call void @use(i32 0)
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @distinct(ptr noalias %p, ptr noalias %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  store i32 3, ptr @sink
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @typed(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !1
  store float 2.0, ptr %q, !tbaa !2
  %v = load i32, ptr %p, !tbaa !1
  ret i32 %v
}

define i32 @scoped(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !6
  store i32 2, ptr %q, !noalias !6
  %v = load i32, ptr %p, !alias.scope !6
  ret i32 %v
}

define void @pairs(ptr noalias %p, ptr %q) {
  %p1 = getelementptr i64, ptr %p, i64 1
  %q1 = getelementptr i64, ptr %q, i64 1
  %a = load i64, ptr %q
  %b = load i64, ptr %q1
  store i64 %a, ptr %p
  store i64 %b, ptr %p1
  ret void
}

define i1 @entry_is(i64 %i) {
  %at = getelementptr inbounds i32, ptr @table, i64 %i
  %v = load i32, ptr %at
  %is = icmp eq i32 %v, 3
  ret i1 %is
}

define void @tuned() "target-cpu"="k8" "target-features"="+sse3" {
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 999}
!1 = !{!3, !3, i64 0}
!2 = !{!4, !4, i64 0}
!3 = !{!"int", !5}
!4 = !{!"float", !5}
!5 = !{!"types"}
!6 = !{!7}
!7 = distinct !{!7, !8}
!8 = distinct !{!8}

define internal i32 @twice_through(ptr %operation, i32 %x) {
  %once = call i32 %operation(i32 %x)
  %twice = call i32 %operation(i32 %once)
  ret i32 %twice
}

define i32 @squared(i32 %x) {
  %r = mul i32 %x, %x
  ret i32 %r
}

define i32 @negated(i32 %x) {
  %r = sub i32 0, %x
  ret i32 %r
}

define i32 @passes_functions(i32 %x) {
  %a = call i32 @twice_through(ptr @squared, i32 %x)
  %b = call i32 @twice_through(ptr @negated, i32 %a)
  ret i32 %b
}

define void @columns(ptr %a) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %at = getelementptr inbounds [32 x i32], ptr %a, i64 %i, i64 %j
  store i32 0, ptr %at
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 32
  br i1 %i.more, label %inner, label %latch
latch:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 30
  br i1 %j.more, label %outer, label %exit
exit:
  ret void
}

define void @rows(ptr %a) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %at = getelementptr inbounds [32 x i32], ptr %a, i64 %j, i64 %i
  store i32 0, ptr %at
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 30
  br i1 %i.more, label %inner, label %latch
latch:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 32
  br i1 %j.more, label %outer, label %exit
exit:
  ret void
}
