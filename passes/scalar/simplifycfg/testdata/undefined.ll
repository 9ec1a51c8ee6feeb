; RUN: optplay -passes=simplifycfg

declare void @a()
declare void @b()
declare void @stop() noreturn

define i32 @after_noreturn(i1 %c) {
entry:
  br i1 %c, label %then, label %end
then:
  call void @stop()
  br label %end
end:
  %r = phi i32 [ 1, %then ], [ 2, %entry ]
  ret i32 %r
}

define void @dead_arm(i1 %c) {
entry:
  br i1 %c, label %then, label %end
then:
  store i32 0, ptr null
  br label %end
end:
  ret void
}

; The edge from entry would load from null.
define i32 @loads_null(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %end
then:
  call void @a()
  br label %end
end:
  %q = phi ptr [ null, %entry ], [ %p, %then ]
  %r = load i32, ptr %q
  ret i32 %r
}

; The call may never return.
define i32 @may_exit_first(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %end
then:
  call void @a()
  br label %end
end:
  %q = phi ptr [ null, %entry ], [ %p, %then ]
  call void @b()
  %r = load i32, ptr %q
  ret i32 %r
}

; Address 0 can be read here.
define i32 @null_is_memory(i1 %c, ptr %p) null_pointer_is_valid {
entry:
  br i1 %c, label %then, label %end
then:
  call void @a()
  br label %end
end:
  %q = phi ptr [ null, %entry ], [ %p, %then ]
  %r = load i32, ptr %q
  ret i32 %r
}
