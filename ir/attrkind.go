package ir

// AttrKind says which attribute an [Attr] is.
type AttrKind uint8

// The kinds of attribute, in the order in which they are printed.
const (
	AttrAllocAlign AttrKind = iota
	AttrAllocPtr
	AttrAlwaysInline
	AttrBuiltin
	AttrCold
	AttrConvergent
	AttrCoroDestroyOnlyWhenComplete
	AttrCoroElideSafe
	AttrDeadOnReturn
	AttrDeadOnUnwind
	AttrDisableSanitizerInstrumentation
	AttrFnRetThunkExtern
	AttrHot
	AttrHybridPatchable
	AttrImmArg
	AttrInReg
	AttrInlineHint
	AttrJumpTable
	AttrMinSize
	AttrMustProgress
	AttrNaked
	AttrNest
	AttrNoAlias
	AttrNoBuiltin
	AttrNoCallback
	AttrNoCfCheck
	AttrNoCreateUndefOrPoison
	AttrNoDivergenceSource
	AttrNoDuplicate
	AttrNoExt
	AttrNoFree
	AttrNoImplicitFloat
	AttrNoInline
	AttrNoMerge
	AttrNoProfile
	AttrNoRecurse
	AttrNoRedZone
	AttrNoReturn
	AttrNoSanitizeBounds
	AttrNoSanitizeCoverage
	AttrNoSync
	AttrNoUndef
	AttrNoUnwind
	AttrNonLazyBind
	AttrNonNull
	AttrNullPointerIsValid
	AttrOptForFuzzing
	AttrOptDebug
	AttrOptSize
	AttrOptNone
	AttrPresplitCoroutine
	AttrReadNone
	AttrReadOnly
	AttrReturned
	AttrReturnsTwice
	AttrSignExt
	AttrSafeStack
	AttrSanitizeAddress
	AttrSanitizeAllocToken
	AttrSanitizeHWAddress
	AttrSanitizeMemTag
	AttrSanitizeMemory
	AttrSanitizeNumericalStability
	AttrSanitizeRealtime
	AttrSanitizeRealtimeBlocking
	AttrSanitizeThread
	AttrSanitizeType
	AttrShadowCallStack
	AttrSkipProfile
	AttrSpeculatable
	AttrSpeculativeLoadHardening
	AttrSSP
	AttrSSPReq
	AttrSSPStrong
	AttrStrictFP
	AttrSwiftAsync
	AttrSwiftError
	AttrSwiftSelf
	AttrWillReturn
	AttrWritable
	AttrWriteOnly
	AttrZeroExt
	AttrByRef // from here to AttrSRet, each has a Type
	AttrByVal
	AttrElementType
	AttrInAlloca
	AttrPreallocated
	AttrSRet
	AttrAlign     // from here to AttrVScaleRange, each has an Int
	AttrAllocKind // bits: alloc, realloc, free, uninitialized, zeroed, aligned
	AttrAllocSize // the size argument << 32 | the count argument, which is 2^32-1 if there is none
	AttrCaptures  // a CaptureInfo
	AttrDereferenceable
	AttrDereferenceableOrNull
	AttrMemory    // a MemoryEffects
	AttrNoFPClass // bits as in llvm.is.fpclass
	AttrAlignStack
	AttrUWTable     // 1 for sync, 2 for async
	AttrVScaleRange // the minimum << 32 | the maximum
	AttrRange       // two Bounds
	AttrInitializes // two Bounds for each range

	// AttrString is "key" or "key"="value". It is the last kind.
	AttrString
)

var attrNames = [AttrString + 1]string{
	"allocalign", "allocptr", "alwaysinline", "builtin", "cold", "convergent", "coro_only_destroy_when_complete",
	"coro_elide_safe", "dead_on_return", "dead_on_unwind", "disable_sanitizer_instrumentation",
	"fn_ret_thunk_extern", "hot", "hybrid_patchable", "immarg", "inreg", "inlinehint", "jumptable", "minsize",
	"mustprogress", "naked", "nest", "noalias", "nobuiltin", "nocallback", "nocf_check", "nocreateundeforpoison",
	"nodivergencesource", "noduplicate", "noext", "nofree", "noimplicitfloat", "noinline", "nomerge", "noprofile",
	"norecurse", "noredzone", "noreturn", "nosanitize_bounds", "nosanitize_coverage", "nosync", "noundef",
	"nounwind", "nonlazybind", "nonnull", "null_pointer_is_valid", "optforfuzzing", "optdebug", "optsize",
	"optnone", "presplitcoroutine", "readnone", "readonly", "returned", "returns_twice", "signext", "safestack",
	"sanitize_address", "sanitize_alloc_token", "sanitize_hwaddress", "sanitize_memtag", "sanitize_memory",
	"sanitize_numerical_stability", "sanitize_realtime", "sanitize_realtime_blocking", "sanitize_thread",
	"sanitize_type", "shadowcallstack", "skipprofile", "speculatable", "speculative_load_hardening", "ssp",
	"sspreq", "sspstrong", "strictfp", "swiftasync", "swifterror", "swiftself", "willreturn", "writable",
	"writeonly", "zeroext", "byref", "byval", "elementtype", "inalloca", "preallocated", "sret", "align",
	"allockind", "allocsize", "captures", "dereferenceable", "dereferenceable_or_null", "memory", "nofpclass",
	"alignstack", "uwtable", "vscale_range", "range", "initializes",
}

// String is the attribute's keyword.
func (k AttrKind) String() string { return attrNames[k] }

// HasType reports whether the attribute holds a type.
func (k AttrKind) HasType() bool { return AttrByRef <= k && k <= AttrSRet }

// HasInt reports whether the attribute holds a number.
func (k AttrKind) HasInt() bool { return AttrAlign <= k && k <= AttrVScaleRange }
