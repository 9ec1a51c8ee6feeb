package unroll

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// FullWithoutRepair is a faulty unroller. It claims to keep the loops, and does not re-simplify the one around.
func FullWithoutRepair(l *analysis.Loop, cx *passes.Context) {
	if c := examine(l, cx, Options{}); c != nil && c.trips > 0 {
		c.nest = edit.NestOf(l)
		c.unroll(plan{copies: c.trips})
		cx.KeepLoops(l.Info())
	}
}
