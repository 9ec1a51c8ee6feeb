; RUN: optplay -passes=simplifycfg<hoist-common-insts;sink-common-insts>

declare void @a()
declare void @b()
declare i32 @unique(i32) nomerge

; Only one addition promises nsw.
define i32 @hoist(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %then, label %else
then:
  %t = add nsw i32 %x, %y
  call void @a()
  br label %join
else:
  %e = add i32 %y, %x
  call void @b()
  br label %join
join:
  %r = phi i32 [ %t, %then ], [ %e, %else ]
  ret i32 %r
}

; The calls may write what is loaded.
define i32 @not_past_call(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @a()
  %t = load i32, ptr %p
  call void @a()
  br label %join
else:
  call void @b()
  %e = load i32, ptr %p
  call void @b()
  br label %join
join:
  %r = phi i32 [ %t, %then ], [ %e, %else ]
  ret i32 %r
}

; One store, of a phi.
define i32 @sink(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @a()
  store i32 1, ptr %p, align 4
  br label %join
else:
  call void @b()
  store i32 2, ptr %p, align 4
  br label %join
join:
  %r = phi i32 [ 0, %then ], [ 0, %else ]
  ret i32 %r
}

; These calls must stay apart.
define i32 @nomerge(i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %t = call i32 @unique(i32 1)
  br label %join
else:
  %e = call i32 @unique(i32 1)
  br label %join
join:
  %r = phi i32 [ %t, %then ], [ %e, %else ]
  ret i32 %r
}
