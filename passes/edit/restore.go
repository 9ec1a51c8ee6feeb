package edit

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// RestoreLoops is for a loop pass that has changed the shape of a nest without keeping anything up to
// date. It finds the dominators and the loops again, puts back in loop form and LCSSA form the loops
// around the given blocks and those that are new, and keeps both analyses. It returns the new loops,
// outer ones first. Loops that are gone become erased.
func RestoreLoops(loops *analysis.LoopInfo, cx *passes.Context, changed ...*ir.Block) []*analysis.Loop {
	loops.DomTree().Recompute()
	added := loops.Refresh()
	touched := slices.Clone(added)
	for _, b := range changed {
		if !b.IsErased() && loops.Of(b) != nil {
			touched = append(touched, loops.Of(b))
		}
	}
	done := map[*analysis.Loop]bool{}
	for _, l := range touched {
		if nest := l.Outermost(); !done[nest] {
			FormLCSSA(nest, nil)
			for _, each := range nest.PostOrder() {
				s := loopSimplifier{CFG: InLoopForm(loops), loop: each}
				s.cutDeadEntries()
				s.addPreheader()
				s.dedicateExits()
				s.mergeBackedges()
			}
			done[nest] = true
		}
	}
	cx.KeepLoops(loops)
	return added
}
