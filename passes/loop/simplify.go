package loop

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// Simplify gives every loop a preheader, one backedge and dedicated exits.
func Simplify(f *ir.Function, cx *passes.Context) {
	loops := cx.Loops(f)
	cfg := edit.CFG{Tree: loops.DomTree(), Loops: loops}
	for _, l := range slices.Clone(loops.TopLevel()) {
		cfg.SimplifyLoop(l, cx)
	}
	cx.KeepLoops(loops)
}
