// Many of LLVM's passes act only on something that ordinary code lacks, such as OpenMP or a profile. What
// stands for one here looks for that trigger, and warns only if it is there.

package inspect

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/profile"
	"github.com/optplay/optplay/ir"
)

// Trigger is what one of LLVM's passes acts on.
type Trigger struct {
	What string // a noun phrase, such as "OpenMP code"
	// Any of these may be nil. The trigger is present if one of the others holds.
	InModule   func(*ir.Module) bool
	InFunction func(*ir.Function) bool
	InInstr    func(*ir.Instr) bool
}

// IsIn reports whether a module, or one of some functions in it, has the trigger.
func (t Trigger) IsIn(m *ir.Module, functions []*ir.Function) bool {
	return (t.InModule != nil && t.InModule(m)) || slices.ContainsFunc(functions, t.isInFunction)
}

func (t Trigger) isInFunction(f *ir.Function) bool {
	if t.InFunction != nil && t.InFunction(f) {
		return true
	}
	if t.InInstr != nil {
		for in := range f.Instrs() {
			if t.InInstr(in) {
				return true
			}
		}
	}
	return false
}

// The triggers. One with no test is a flag of opt's, which optplay refuses.
var (
	AliasChains = Trigger{What: "an alias of an alias", InModule: hasAliasChain}
	AllocTokens = Trigger{What: "allocation tokens", InFunction: func(f *ir.Function) bool {
		return f.HasAttr(ir.AttrSanitizeAllocToken) || isUsedIntrinsic(f, "llvm.alloc.token.id")
	}}
	AnnotatedCode   = Trigger{What: "instructions with !annotation", InInstr: hasMetadata(ir.MDAnnotation)}
	Annotations     = Trigger{What: "annotated functions", InModule: func(m *ir.Module) bool { return m.Global("llvm.global.annotations") != nil }}
	CallCounts      = Trigger{What: "a profile of calls", InFunction: func(f *ir.Function) bool { _, has := profile.EntryCount(f); return has }}
	CallTargets     = Trigger{What: "a profile of indirect calls", InInstr: hasValueProfile}
	CrossLibraryCFI = Trigger{What: "control-flow integrity across libraries", InModule: hasFlag("Cross-DSO CFI")}
	ElidableCalls   = Trigger{What: "calls marked coro_elide_safe", InInstr: func(in *ir.Instr) bool {
		return in.IsCall() && in.HasFnAttr(ir.AttrCoroElideSafe)
	}}
	ForcedAttributes = Trigger{What: "the attributes that opt's -force-attribute names"}
	MemoryProfile    = Trigger{What: "a memory profile", InInstr: hasMemoryProfile}
	OpenMP           = Trigger{What: "OpenMP code", InModule: hasFlag("openmp")}
	ProfileSummary   = Trigger{What: "a profile summary", InModule: hasFlag("ProfileSummary")}
	TypeTests        = Trigger{What: "type tests", InFunction: func(f *ir.Function) bool {
		return isUsedIntrinsic(f, "llvm.type.") || isUsedIntrinsic(f, "llvm.public.type.test") || isUsedIntrinsic(f, "llvm.icall.branch.funnel")
	}}
	UnnamedGlobals = Trigger{What: "globals without names", InModule: func(m *ir.Module) bool {
		return slices.ContainsFunc(m.Globals(), func(g ir.Global) bool { return g.Name() == "" })
	}}
	Variadics = Trigger{What: "variadic functions for a GPU or WebAssembly", InFunction: func(f *ir.Function) bool {
		return f.ValueType().IsVariadic() && !f.IsDeclaration() && f.Module().Target().LacksVariadicCalls()
	}}
	VectorLibrary = Trigger{What: "the library that opt's -vector-library names"}
)

// EntryHooks is the trigger of ee-instrument, before inlining or after it.
func EntryHooks(afterInlining bool) Trigger {
	suffix := ""
	if afterInlining {
		suffix = "-inlined"
	}
	return Trigger{What: "functions that ask for a call on entry or exit", InFunction: func(f *ir.Function) bool {
		_, onEntry := f.Attrs().Fn.Lookup("instrument-function-entry" + suffix)
		_, onExit := f.Attrs().Fn.Lookup("instrument-function-exit" + suffix)
		return onEntry || onExit
	}}
}

func hasFlag(key string) func(*ir.Module) bool {
	return func(m *ir.Module) bool { return m.Flag(key) != nil }
}

func hasMetadata(kind ir.MDKind) func(*ir.Instr) bool {
	return func(in *ir.Instr) bool { return in.Metadata(kind) != nil }
}

func isUsedIntrinsic(f *ir.Function, prefix string) bool {
	return strings.HasPrefix(f.Name(), prefix) && f.HasUses()
}

func hasAliasChain(m *ir.Module) bool {
	return slices.ContainsFunc(m.Aliases(), func(a *ir.Alias) bool {
		base, _ := facts.StripOffsets(a.Target(), false)
		_, isAlias := base.(*ir.Alias)
		_, isDirectAlias := a.Target().(*ir.Alias)
		return isAlias || isDirectAlias
	})
}

func hasValueProfile(in *ir.Instr) bool {
	counts := in.Metadata(ir.MDProf)
	return in.IsCall() && in.CalledFunction() == nil && counts != nil && counts.Operand(0) == ir.MDString("VP")
}

func hasMemoryProfile(in *ir.Instr) bool {
	if !in.IsCall() {
		return false
	}
	_, hasHint := in.Attrs().Fn.Lookup("memprof")
	return hasHint || in.Metadata(ir.MDMemProf) != nil || in.Metadata(ir.MDCallSite) != nil
}
