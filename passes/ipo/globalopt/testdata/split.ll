; RUN: optplay -passes=globalopt
; An aggregate is split if each access is to one fixed part.
@point = internal global { i32, i32, double } { i32 1, i32 2, double 3.0 }, align 16, !dbg !3
@overlaps = internal global [2 x i32] zeroinitializer
@indexed = internal global [2 x i32] zeroinitializer
@ready = internal global i32 4, !dbg !7

declare void @use(...)

define void @set(i32 %x, double %z, i64 %i) {
  store i32 %x, ptr @point
  %pz = getelementptr i8, ptr @point, i64 8
  store double %z, ptr %pz
  store double %z, ptr @overlaps
  %p = getelementptr i32, ptr @indexed, i64 %i
  store i32 %x, ptr %p
  store i32 6, ptr @ready
  ret void
}

define void @get() {
  %x = load i32, ptr @point
  %y = load i32, ptr getelementptr (i8, ptr @point, i64 4)
  %z = load double, ptr getelementptr (i8, ptr @point, i64 8)
  %a = load i32, ptr getelementptr (i8, ptr @overlaps, i64 4)
  %b = load i32, ptr @indexed
  %c = load i32, ptr @ready
  call void (...) @use(i32 %x, i32 %y, double %z, i32 %a, i32 %b, i32 %c)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, globals: !{!3, !7})
!1 = !DIFile(filename: "point.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIGlobalVariableExpression(var: !4, expr: !DIExpression())
!4 = distinct !DIGlobalVariable(name: "point", scope: !0, type: !5, isLocal: true, isDefinition: true)
!5 = !DICompositeType(tag: DW_TAG_structure_type, name: "Point", size: 128)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DIGlobalVariableExpression(var: !8, expr: !DIExpression())
!8 = distinct !DIGlobalVariable(name: "ready", scope: !0, type: !6, isLocal: true, isDefinition: true)
