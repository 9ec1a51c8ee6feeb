; ModuleID = '<stdin>'
source_filename = "<stdin>"

@g = global i32 0, !dbg !0

define void @f(i32 %x) !dbg !32 {
  %p = alloca i32, align 4, !DIAssignID !41
    #dbg_assign(i1 poison, !37, !DIExpression(), !41, ptr %p, !DIExpression(), !42)
    #dbg_declare(ptr %p, !44, !DIExpression(), !42)
    #dbg_value(!DIArgList(i32 %x, i32 1), !37, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_convert, 8, DW_ATE_signed, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 8), !42)
    #dbg_value(!45, !37, !DIExpression(), !42)
    #dbg_label(!46, !42)
  ret void, !dbg !47
}

!llvm.module.flags = !{!29}
!llvm.dbg.cu = !{!3}
!others = !{!30, !31}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "g", scope: !2, file: !4, line: 1, type: !7, isLocal: false, isDefinition: true)
!2 = !DICommonBlock(scope: !3, declaration: null, name: "c")
!3 = distinct !DICompileUnit(language: DW_LANG_C11, file: !4, producer: "p", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, enums: !5, retainedTypes: !11, globals: !21, imports: !22, macros: !25, splitDebugInlining: false, nameTableKind: None)
!4 = !DIFile(filename: "a.c", directory: "", checksumkind: CSK_MD5, checksum: "00112233445566778899aabbccddeeff", source: "")
!5 = !{!6}
!6 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "e", baseType: !7, size: 32, elements: !8)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !{!9, !10}
!9 = !DIEnumerator(name: "a", value: -1)
!10 = !DIEnumerator(name: "b", value: 340282366920938463463374607431768211455, isUnsigned: true)
!11 = !{!12, !16, !17, !18, !19, !20}
!12 = !DICompositeType(tag: DW_TAG_array_type, baseType: !7, elements: !13, rank: 0)
!13 = !{!14, !15}
!14 = !DISubrange(count: -1, lowerBound: 0)
!15 = !DIGenericSubrange(count: 2, lowerBound: 1, stride: !DIExpression(DW_OP_constu, 4))
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64, dwarfAddressSpace: 0)
!17 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !16, ptrAuthKey: 1, ptrAuthIsAddressDiscriminated: false, ptrAuthExtraDiscriminator: 7, ptrAuthIsaPointer: false, ptrAuthAuthenticatesNullValues: false)
!18 = !DIStringType(name: "s", stringLength: !1, size: 8)
!19 = !DISubrangeType(name: "r", baseType: !7, lowerBound: i64 1, upperBound: i32 9)
!20 = !DIFixedPointType(name: "q", size: 32, encoding: DW_ATE_signed_fixed, kind: Decimal, factor: -2)
!21 = !{!0}
!22 = !{!23}
!23 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !3, entity: !24)
!24 = !DIModule(scope: null, name: "m", isDecl: true)
!25 = !{!26}
!26 = !DIMacroFile(file: !4, nodes: !27)
!27 = !{!28}
!28 = !DIMacro(type: DW_MACINFO_define, line: 1, name: "M", value: "1")
!29 = !{i32 2, !"Debug Info Version", i32 3}
!30 = !GenericDINode(tag: DW_TAG_label, header: "h", operands: {!4, null})
!31 = !DIObjCProperty(name: "o", setter: "s", getter: "g", attributes: 1, type: !7)
!32 = distinct !DISubprogram(name: "f", scope: !33, file: !4, line: 2, type: !34, virtualIndex: 0, thisAdjustment: -8, flags: DIFlagPublic | DIFlagPrototyped, spFlags: DISPFlagVirtual | DISPFlagDefinition, unit: !3, templateParams: !38, retainedNodes: !36, keyInstructions: true)
!33 = !DINamespace(name: "n", scope: null)
!34 = !DISubroutineType(cc: DW_CC_nocall, types: !35)
!35 = !{null, !7}
!36 = !{!37}
!37 = !DILocalVariable(name: "x", arg: 1, scope: !32, type: !7)
!38 = !{!39, !40}
!39 = !DITemplateTypeParameter(name: "T", type: !7)
!40 = !DITemplateValueParameter(name: "N", type: !7, value: i32 1)
!41 = distinct !DIAssignID()
!42 = !DILocation(line: 3, column: 4, scope: !43)
!43 = distinct !DILexicalBlock(scope: !32, file: !4, line: 3, column: 1)
!44 = !DILocalVariable(name: "p", scope: !43, type: !7, align: 32)
!45 = !{}
!46 = !DILabel(scope: !43, name: "l", file: !4, line: 4, coroSuspendIdx: 0)
!47 = !DILocation(line: 0, scope: !48, inlinedAt: !42, isImplicitCode: true, atomGroup: 2, atomRank: 1)
!48 = !DILexicalBlockFile(scope: !43, file: !4, discriminator: 2)
