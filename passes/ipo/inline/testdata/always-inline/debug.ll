; RUN: optplay -passes=always-inline

define internal i32 @f(i32 %x) alwaysinline !dbg !3 {
    #dbg_value(i32 %x, !4, !DIExpression(), !5)
  %y = mul i32 %x, %x, !dbg !5
  ret i32 %y, !dbg !5
}

define i32 @caller(i32 %a) !dbg !6 {
  %r = call i32 @f(i32 %a), !dbg !7
  ret i32 %r, !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "v", scope: !3, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!5 = !DILocation(line: 2, column: 7, scope: !3)
!6 = distinct !DISubprogram(name: "caller", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!7 = !DILocation(line: 9, column: 3, scope: !6)
