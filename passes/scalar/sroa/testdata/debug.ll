; RUN: optplay -passes=sroa

define void @f(i16 %x, i16 %y) !dbg !3 {
  %v = alloca { i16, i16 }
    #dbg_declare(ptr %v, !4, !DIExpression(), !5)
  store i16 %x, ptr %v
  %second = getelementptr inbounds i8, ptr %v, i64 2
  store i16 %y, ptr %second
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
