package depend

// A cycle with two ways in is no loop. Its iterations have no numbers, so nothing can be said of the accesses on it.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
)

// tangle is the edges that close such cycles in one loop, or outside all loops.
type tangle struct {
	loop             *analysis.Loop
	sources, targets []*ir.Block
}

// tangled lists those of some blocks that may be on such a cycle.
func tangled(reversePostOrder []*ir.Block, loops *analysis.LoopInfo) (found []*ir.Block) {
	var passed ir.BlockSet
	var tangles []tangle
	for _, b := range reversePostOrder {
		passed.Add(b)
		for next := range b.Succs() {
			if !passed.Has(next) || loops.DomTree().Dominates(next, b) {
				continue
			}
			l := analysis.CommonLoop(loops.Of(b), loops.Of(next))
			i := slices.IndexFunc(tangles, func(t tangle) bool { return t.loop == l })
			if i < 0 {
				i, tangles = len(tangles), append(tangles, tangle{loop: l})
			}
			tangles[i].sources, tangles[i].targets = append(tangles[i].sources, b), append(tangles[i].targets, next)
		}
	}
	for _, t := range tangles {
		found = append(found, t.blocks()...)
	}
	return found
}

// blocks are those on a way from a target to a source, within one iteration of the loop.
func (t tangle) blocks() (found []*ir.Block) {
	var reached, between ir.BlockSet
	for work := t.targets; len(work) > 0; work = work[1:] {
		staysInIteration := t.loop == nil || (t.loop.Contains(work[0]) && work[0] != t.loop.Header())
		if staysInIteration && reached.Add(work[0]) {
			work = slices.AppendSeq(work, work[0].Succs())
		}
	}
	for work := t.sources; len(work) > 0; work = work[1:] {
		if reached.Has(work[0]) && between.Add(work[0]) {
			found, work = append(found, work[0]), slices.AppendSeq(work, work[0].Preds())
		}
	}
	return found
}
