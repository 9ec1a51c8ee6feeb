; RUN: optplay -passes=dce

define void @f(i32 %x, i32 %y, i8 %small, ptr %p) !dbg !3 {
  %less = sub i32 %x, 3
  %scaled = mul i32 %less, 5
    #dbg_value(i32 %scaled, !4, !DIExpression(), !5)
  %sum = add i32 %x, %y
    #dbg_value(i32 %sum, !4, !DIExpression(), !5)
  %wide = sext i8 %small to i32
    #dbg_value(i32 %wide, !4, !DIExpression(), !5)
  %lost = load i32, ptr %p
    #dbg_value(i32 %lost, !4, !DIExpression(), !5)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "v", scope: !3, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!5 = !DILocation(line: 2, column: 7, scope: !3)
