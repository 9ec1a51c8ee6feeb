package inline

// What the operand bundles of a call mean for the code that takes its place.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

func bundleOf(call *ir.Instr, tag string) (operands []ir.Value, ok bool) {
	if !call.HasBundles() {
		return nil, false
	}
	for _, bundle := range call.Bundles() {
		if bundle.Tag == tag {
			return bundle.Operands, true
		}
	}
	return nil, false
}

// withBundles replaces a call by one that has other bundles.
func withBundles(call *ir.Instr, bundles []ir.Bundle) *ir.Instr {
	spec := call.Spec()
	spec.Bundles = bundles
	return respell(call, spec)
}

func respell(call *ir.Instr, spec ir.CallSpec) *ir.Instr {
	fresh := spec.New().AddFlags(call.Flags())
	fresh.CopyMetadata(call)
	call.ReplaceWithNew(fresh)
	return fresh
}

func whyBundlesForbid(call *ir.Instr) string {
	for _, bundle := range call.Bundles() {
		if !slices.Contains([]string{"funclet", "deopt", "convergencectrl", "kcfi"}, bundle.Tag) {
			return "the call has an operand bundle that would be lost"
		}
	}
	if _, hasToken := bundleOf(call, "convergencectrl"); !hasToken && asksWhoEntered(call.CalledFunction()) {
		return "it asks which threads have entered it together, and the call does not say"
	}
	return whyNotInFunclet(call)
}

// asksWhoEntered looks only in the entry block, since the intrinsic may stand nowhere else.
func asksWhoEntered(f *ir.Function) bool {
	if !f.HasAttr(ir.AttrConvergent) {
		return false
	}
	return slices.ContainsFunc(slices.Collect(f.Entry().Instrs()), isConvergenceEntry)
}

func isConvergenceEntry(in *ir.Instr) bool {
	return in.Intrinsic() == intrinsic.ExperimentalConvergenceEntry
}

func (x *expansion) passOnBundles() {
	state, hasState := bundleOf(x.call, "deopt")
	token, hasToken := bundleOf(x.call, "convergencectrl")
	for i, c := range x.copies {
		if hasToken && isConvergenceEntry(c.clone) {
			c.clone.ReplaceWith(token[0])
		} else if hasState && c.clone.IsCall() {
			x.copies[i].clone = withOuterState(c.clone, state)
		}
	}
	x.copies = slices.DeleteFunc(x.copies, func(c copied) bool { return c.clone.IsErased() })
}

// withOuterState puts the caller's frame before the callee's, in the state from which a runtime can deoptimize.
func withOuterState(call *ir.Instr, outer []ir.Value) *ir.Instr {
	bundles := call.Bundles()
	i := slices.IndexFunc(bundles, func(b ir.Bundle) bool { return b.Tag == "deopt" })
	if i < 0 {
		return call
	}
	bundles[i].Operands = slices.Concat(outer, bundles[i].Operands)
	return withBundles(call, bundles)
}
