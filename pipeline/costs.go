package pipeline

// The warning for a target whose costs we lack.

import "github.com/optplay/optplay/analysis/cost"

// warnOfCosts speaks once in a run, as the first pass that weighs them starts.
func (r *runner) warnOfCosts(s *Step) {
	if !r.hasWarnedOfCosts && s.Row.WeighsCosts && cost.AreBorrowed(r.module) {
		r.hasWarnedOfCosts = true
		r.cx.Warn("optplay has no costs for " + r.module.Header().Triple +
			" and uses those of x86-64, so what it inlines, unrolls, vectorizes or speculates may differ from LLVM's")
	}
}
