package pipeline

// The warning for a target whose costs we lack.

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
)

// weighCosts are the passes whose choices depend on what the target's instructions cost.
var weighCosts = []string{
	"aggressive-instcombine", "indvars", "inline", "jump-threading", "licm", "loop-idiom", "loop-rotate", "loop-unroll",
	"loop-unroll-full", "loop-vectorize", "simple-loop-unswitch", "simplifycfg", "slp-vectorizer",
}

// warnOfCosts speaks once in a run, as the first such pass starts.
func (r *runner) warnOfCosts(s *Step) {
	if cost.AreBorrowed(r.module) && slices.Contains(weighCosts, s.Name) {
		r.cx.Warn("optplay has no costs for " + r.module.Header().Triple +
			" and uses those of x86-64, so what it inlines, unrolls, vectorizes or speculates may differ from LLVM's")
	}
}
