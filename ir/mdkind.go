package ir

// MDKind is the name under which metadata is attached, such as !tbaa. Attachments print in the
// order of their kinds.
type MDKind uint32

// The kinds that LLVM itself knows.
const (
	MDDbg MDKind = iota
	MDTBAA
	MDProf
	MDFPMath
	MDRange
	MDTBAAStruct
	MDInvariantLoad
	MDAliasScope
	MDNoAlias
	MDNonTemporal
	MDParallelLoopAccess
	MDNonNull
	MDDereferenceable
	MDDereferenceableOrNull
	MDMakeImplicit
	MDUnpredictable
	MDInvariantGroup
	MDAlign
	MDLoop
	MDType
	MDSectionPrefix
	MDAbsoluteSymbol
	MDAssociated
	MDCallees
	MDIrrLoop
	MDAccessGroup
	MDCallback
	MDPreserveAccessIndex
	MDVCallVisibility
	MDNoUndef
	MDAnnotation
	MDNoSanitize
	MDFuncSanitize
	MDExclude
	MDMemProf
	MDCallSite
	MDKCFIType
	MDPCSections
	MDAssignID
	MDCoroOutsideFrame
	MDMMRA
	MDNoAliasAddrSpace
	MDCalleeType
	MDNoFree
	MDCaptures
	MDAllocToken
	MDImplicitRef
)

var fixedMDKinds = [...]string{
	"dbg", "tbaa", "prof", "fpmath", "range", "tbaa.struct", "invariant.load", "alias.scope", "noalias",
	"nontemporal", "llvm.mem.parallel_loop_access", "nonnull", "dereferenceable", "dereferenceable_or_null",
	"make.implicit", "unpredictable", "invariant.group", "align", "llvm.loop", "type", "section_prefix",
	"absolute_symbol", "associated", "callees", "irr_loop", "llvm.access.group", "callback",
	"llvm.preserve.access.index", "vcall_visibility", "noundef", "annotation", "nosanitize", "func_sanitize",
	"exclude", "memprof", "callsite", "kcfi_type", "pcsections", "DIAssignID", "coro.outside.frame", "mmra",
	"noalias.addrspace", "callee_type", "nofree", "captures", "alloc_token", "implicit.ref",
}

// MDKind returns the kind of this name, which is new if the name is.
func (cx *Context) MDKind(name string) MDKind {
	kind, known := cx.mdKinds[name]
	if !known {
		kind = MDKind(len(cx.mdKindNames))
		cx.mdKinds[name], cx.mdKindNames = kind, append(cx.mdKindNames, name)
	}
	return kind
}

// MDKindName is the name of a kind, without its "!".
func (cx *Context) MDKindName(kind MDKind) string { return cx.mdKindNames[kind] }
