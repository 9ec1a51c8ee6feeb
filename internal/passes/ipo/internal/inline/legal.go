package inline

// Each function here gives the reason for not inlining, or "".

import (
	"slices"
	"strconv"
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
	case call.Op() == ir.CallBr || call.HasBundles() || call.Has(ir.MustTail):
		return "the call has operand bundles, or must stay a tail call"
	case call.Op() == ir.Invoke && call.UnwindDest().FirstNonPhi().Op() != ir.LandingPad:
		return "the call unwinds to a funclet"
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
	return ""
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
		return "it is compiled with other options or for other processor features"
	}
	return ""
}

func areCompatible(caller, callee *ir.AttrSet) bool {
	for _, a := range slices.Concat(caller.All(), callee.All()) {
		mustAgree := strings.HasPrefix(a.Kind.String(), "sanitize_") || a.Kind == ir.AttrSafeStack || a.Kind == ir.AttrShadowCallStack ||
			a.Kind == ir.AttrNoProfile || strings.HasPrefix(a.Key, "denormal-fp-math") || strings.HasPrefix(a.Key, "sign-return-address") ||
			a.Key == "use-sample-profile"
		isInCaller := slices.ContainsFunc(caller.All(), a.Equal)
		if mustAgree && !(isInCaller && slices.ContainsFunc(callee.All(), a.Equal)) || strings.HasPrefix(a.Key, "no-builtin") && !isInCaller {
			return false
		}
	}
	has, _ := caller.Lookup("target-features")
	needs, _ := callee.Lookup("target-features")
	for feature := range strings.SplitSeq(needs, ",") {
		if has != needs && strings.HasPrefix(feature, "+") && !slices.Contains(strings.Split(has, ","), feature) {
			return false
		}
	}
	callerCPU, _ := caller.Lookup("target-cpu")
	calleeCPU, _ := callee.Lookup("target-cpu")
	return calleeCPU == callerCPU || calleeCPU == "" || calleeCPU == "x86-64"
}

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
	case intrinsic.VAStart:
		return "it reads its variable arguments"
	case intrinsic.Localescape, intrinsic.IcallBranchFunnel, intrinsic.ExperimentalDeoptimize:
		return "it calls an intrinsic that is tied to its frame"
	}
	switch {
	case in.Op() == ir.IndirectBr || in.Block().Address() != nil && in.Block().Address().HasUses():
		return "it takes the address of its blocks"
	case in.Op().IsEHPad() && in.Op() != ir.LandingPad:
		return "it handles exceptions with funclets"
	case in.CalledFunction() == in.Function():
		return "it is recursive"
	case in.HasFnAttr(ir.AttrReturnsTwice):
		return "it calls a function that returns twice, such as setjmp"
	}
	return ""
}

// inheritAttrs changes the caller's attributes to be true of the code that it now holds.
func inheritAttrs(caller, callee *ir.Function) {
	attrs, theirs := caller.Attrs(), callee.Attrs().Fn
	for _, a := range caller.Attrs().Fn.All() {
		other, calleeHasIt := theirs.Lookup(a.Key)
		switch {
		case a.Key == "min-legal-vector-width" && !calleeHasIt:
			attrs.Fn = attrs.Fn.Filter(func(each ir.Attr) bool { return each.Key != a.Key })
		case a.Key == "min-legal-vector-width" && number(other) > number(a.Value):
			attrs.Fn = attrs.Fn.With(ir.Attr{Kind: ir.AttrString, Key: a.Key, Value: other})
		case strings.HasSuffix(a.Key, "-fp-math") && a.Value == "true" && other != "true":
			attrs.Fn = attrs.Fn.With(ir.Attr{Kind: ir.AttrString, Key: a.Key, Value: "false"})
		}
	}
	if !theirs.Has(ir.AttrMustProgress) {
		attrs.Fn = attrs.Fn.Without(ir.AttrMustProgress)
	}
	for _, a := range theirs.All() {
		if a.Kind == ir.AttrNoImplicitFloat || a.Kind == ir.AttrSpeculativeLoadHardening || a.Kind == ir.AttrNullPointerIsValid ||
			a.Key == "no-jump-tables" && a.Value == "true" || a.Key == "probe-stack" {
			attrs.Fn = attrs.Fn.With(a)
		}
	}
	protections := []ir.AttrKind{ir.AttrSSPReq, ir.AttrSSPStrong, ir.AttrSSP}
	if mine, other := slices.IndexFunc(protections, attrs.Fn.Has), slices.IndexFunc(protections, theirs.Has); 0 <= other && other < mine {
		attrs.Fn = attrs.Fn.Without(protections...).With(ir.Attr{Kind: protections[other]})
	}
	caller.SetAttrs(attrs)
	if caller.Extra(ir.Personality) == nil {
		caller.SetExtra(ir.Personality, callee.Extra(ir.Personality))
	}
	if caller.GC() == "" && callee.GC() != "" {
		caller.SetGC(callee.GC())
	}
}

func number(text string) int {
	n, _ := strconv.Atoi(text) // the verifier has checked it
	return n
}
