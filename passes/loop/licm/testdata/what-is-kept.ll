; RUN: optplay -passes=loop-mssa(licm)

declare i1 @more(ptr) nounwind willreturn memory(none)

define void @promoted_load_keeps_its_tag(ptr %count, ptr %table, i8 %column) {
entry:
  %offset = zext i8 %column to i64
  br label %loop
loop:
  %n = load i32, ptr %count, !tbaa !0
  %next = add i32 %n, 1
  store i32 %next, ptr %count, !tbaa !0
  %index = zext i32 %n to i64
  %row = getelementptr inbounds nuw i32, ptr %table, i64 %index
  %cell = getelementptr inbounds nuw i8, ptr %row, i64 %offset
  %again = call i1 @more(ptr %cell)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
