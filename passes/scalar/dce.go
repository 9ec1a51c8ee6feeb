package scalar

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// DCE erases the instructions that nothing uses and that have no effect, and then those that only
// they used. Values that use each other in a cycle are left to adce.
func DCE(f *ir.Function, cx *passes.Context) {
	report := func(in *ir.Instr) {
		if in.Type().IsVoid() {
			cx.Did(in, "a call of %v is removed: it has no effect", in.Callee())
		} else {
			cx.Did(in, "%v is removed: nothing uses it", in)
		}
	}
	for in := range f.Instrs() {
		if !in.HasUses() {
			edit.EraseDead(in, report)
		}
	}
	if cx.Listening() {
		for in := range f.Instrs() {
			if !in.HasUses() && !in.Type().IsVoid() && in.MayHaveSideEffects() {
				cx.Missed(in, "%v is unused but stays: the %v may have side effects", in, in.Op())
			}
		}
	}
}
