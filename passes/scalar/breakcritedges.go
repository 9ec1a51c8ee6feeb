package scalar

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// BreakCriticalEdges puts a block on each edge from a block with several successors to one with several predecessors.
func BreakCriticalEdges(f *ir.Function, cx *passes.Context) {
	for b := range f.Blocks() {
		for edge := range b.NumSuccs() {
			if to := b.Succ(edge); edit.IsCritical(b.Last(), edge) {
				if between := (edit.CFG{}).SplitEdge(b.Last(), edge); between != nil {
					cx.Did(between, "put %v on the critical edge from %v to %v", between, b, to)
				} else {
					cx.Missed(b.Last(), "the edge from %v to %v stays critical: no block can stand on an indirect jump, or before an exception pad", b, to)
				}
			}
		}
	}
}
