// Inference of norecurse at link time, bottom-up. If the whole program is in sight and no address is taken,
// a library function has no way to call back, so a function outside every cycle of calls does not recurse.

package attrs

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/globals"
)

// InferNoRecurse marks the functions that no call can lead back to.
func InferNoRecurse(m *ir.Module, cx *passes.Context) {
	mayBeCalledBack := slices.ContainsFunc(m.Functions(), func(f *ir.Function) bool {
		isHidden := f.Linkage().IsLocal() && globals.OnlyCalledDirectly(f)
		return !f.IsDeclaration() && !f.HasAttr(ir.AttrNoRecurse) && !isHidden
	})
	for _, scc := range analysis.NewCallGraph(m).BottomUp() {
		f := scc[0]
		if len(scc) > 1 || f.IsDeclaration() || !f.HasExactDefinition() || f.HasAttr(ir.AttrNoRecurse) {
			continue
		}
		if call := callThatMayLeadBack(f, mayBeCalledBack); call != nil {
			cx.Missed(f, "%v may recurse through its call of %v", f, call.Callee())
			continue
		}
		cx.Did(f, "%v is norecurse: nothing that it calls can lead back to it", f)
		attrs := f.Attrs()
		attrs.Fn = attrs.Fn.With(ir.Attr{Kind: ir.AttrNoRecurse})
		f.SetAttrs(attrs)
	}
}

func callThatMayLeadBack(f *ir.Function, mayBeCalledBack bool) *ir.Instr {
	for call := range f.Instrs() {
		if !call.IsCall() {
			continue
		}
		callee := call.CalledFunction()
		if callee == nil || callee == f {
			return call
		}
		staysAway := callee.HasAttr(ir.AttrNoRecurse) || (callee.IsDeclaration() && callee.HasAttr(ir.AttrNoCallback))
		if mayBeCalledBack && !staysAway {
			return call
		}
	}
	return nil
}
