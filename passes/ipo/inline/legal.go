package inline

// Each function here gives the reason for not inlining, or "".

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// whyImpossible is about the pair of functions, whatever the attributes ask for.
func whyImpossible(call *ir.Instr) string {
	caller, callee := call.Function(), call.CalledFunction()
	mine, theirs := caller.Extra(ir.Personality), callee.Extra(ir.Personality)
	switch {
	case caller == callee:
		return "it is recursive"
	case callee.HasAttr(ir.AttrPresplitCoroutine):
		return "it is a coroutine that has not been split yet"
	case call.Op() == ir.CallBr || call.Has(ir.MustTail):
		return "the call must stay a tail call, or a callbr"
	case callee.HasAttr(ir.AttrNaked):
		return "it is naked: its assembly expects to be called"
	case call.Op() == ir.Invoke && !canResumeAt(callee, call.UnwindDest().FirstNonPhi()):
		return "no phi could join its exceptions with those of the caller's landing pad"
	case callee.ValueType().IsVariadic() && holds(callee, intrinsic.VAStart):
		return "it reads its variable arguments"
	case mine != nil && theirs != nil && ir.StripPointerCasts(mine) != ir.StripPointerCasts(theirs):
		return "they handle exceptions with different personalities"
	case caller.GC() != "" && callee.GC() != "" && caller.GC() != callee.GC():
		return "they use different garbage collectors"
	case caller.HasAttr(ir.AttrStrictFP) != callee.HasAttr(ir.AttrStrictFP):
		return "only one of them is strictfp"
	}
	for i, arg := range callee.Args() {
		if call.HasArgAttr(i, ir.AttrInAlloca) || call.HasArgAttr(i, ir.AttrPreallocated) ||
			call.HasArgAttr(i, ir.AttrByVal) && arg.Type().AddrSpace() != caller.Module().Layout().AllocaAddrSpace() {
			return "an argument is passed in special memory"
		}
	}
	for i := len(callee.Args()); i < call.NumArgs(); i++ {
		if call.HasArgAttr(i, ir.AttrByVal) || call.HasArgAttr(i, ir.AttrInAlloca) {
			if slices.ContainsFunc(slices.Collect(callee.Instrs()), (*ir.Instr).ForwardsVarargs) {
				return "it passes on a variable argument that the call copies"
			}
		}
	}
	return cmp.Or(whyBundlesForbid(call), whyCompiledOtherwise(call))
}

func holds(f *ir.Function, id intrinsic.ID) bool {
	return slices.ContainsFunc(slices.Collect(f.Instrs()), func(in *ir.Instr) bool { return in.Intrinsic() == id })
}

// canResumeAt reports whether a phi can merge what a callee resumes with what a landingpad gives.
func canResumeAt(callee *ir.Function, pad *ir.Instr) bool {
	for b := range callee.Blocks() {
		if last := b.Last(); last.Op() == ir.Resume && (pad.Type().IsTokenLike() || last.Operand(0).Type() != pad.Type()) {
			return false
		}
	}
	return true
}

// whyForbidden is about the attributes and the linkage, which alwaysinline overrides.
func whyForbidden(call *ir.Instr) string {
	caller, callee := call.Function(), call.CalledFunction()
	switch {
	case callee.HasAttr(ir.AttrNoInline):
		return "it is marked noinline"
	case call.HasFnAttr(ir.AttrNoInline):
		return "the call is marked noinline"
	case caller.HasAttr(ir.AttrOptNone):
		return "the caller is marked optnone"
	case callee.IsInterposable():
		return "the linker may replace its body"
	case callee.NullIsValid(0) && !caller.NullIsValid(0):
		return "it may use the null pointer, and the caller may not"
	case !areCompatible(caller.Attrs().Fn, callee.Attrs().Fn):
		return "it is compiled with other options"
	case !caller.Module().Target().CanHost(caller.Attrs().Fn, callee.Attrs().Fn):
		return "it is compiled for other processor features or modes"
	}
	return ""
}

func areCompatible(caller, callee *ir.AttrSet) bool {
	return !lacksAny(callee, caller, mustAgree) && !lacksAny(caller, callee, callerMustShare)
}

// lacksAny reports whether a set lacks one of another's attributes that matter.
func lacksAny(set, other *ir.AttrSet, matters func(*ir.Attr) bool) bool {
	all := other.All()
	for i := range all {
		if matters(&all[i]) && !slices.ContainsFunc(set.All(), all[i].Equal) {
			return true
		}
	}
	return false
}

func mustAgree(a *ir.Attr) bool {
	if a.Kind == ir.AttrString {
		return strings.HasPrefix(a.Key, "denormal-fp-math") || strings.HasPrefix(a.Key, "sign-return-address") || a.Key == "use-sample-profile"
	}
	return a.Kind == ir.AttrSafeStack || a.Kind == ir.AttrShadowCallStack || a.Kind == ir.AttrNoProfile || strings.HasPrefix(a.Kind.String(), "sanitize_")
}

func callerMustShare(a *ir.Attr) bool { return mustAgree(a) || strings.HasPrefix(a.Key, "no-builtin") }

func whyNeverInlinable(callee *ir.Function) string {
	for in := range callee.Instrs() {
		if refusal := whyUnmovable(in); refusal != "" {
			return refusal
		}
	}
	return ""
}

// whyUnmovable is about an instruction that only makes sense in its own function.
func whyUnmovable(in *ir.Instr) string {
	switch in.Intrinsic() {
	case intrinsic.Localescape, intrinsic.IcallBranchFunnel, intrinsic.ExperimentalDeoptimize:
		return "it calls an intrinsic that is tied to its frame"
	}
	switch {
	case in.Op() == ir.IndirectBr || in.Block().Address() != nil && in.Block().Address().HasUses():
		return "it takes the address of its blocks"
	case !in.IsCall():
	case in.CalledFunction() == in.Function():
		return "it is recursive"
	case in.HasFnAttr(ir.AttrReturnsTwice):
		return "it calls a function that returns twice, such as setjmp"
	}
	return ""
}
