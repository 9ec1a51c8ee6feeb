package unswitch

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/passes"
)

// RunAgain is Run for a loop in which a test has become invariant since unswitching had its turn.
func RunAgain(l *analysis.Loop, cx *passes.Context) {
	if cx.NewlyInvariant == l {
		cx.NewlyInvariant = nil
		Run(l, cx, Options{Trivial: true})
	}
}
