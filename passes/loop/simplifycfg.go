package loop

// loop-simplifycfg tidies a loop between other loop passes, without leaving loop form as simplifycfg would.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// SimplifyCFG folds the branches of a loop that go one known way, and merges its blocks where it can.
func SimplifyCFG(l *analysis.Loop, cx *passes.Context) {
	if l.Latch() != nil && l.Preheader() != nil {
		foldKnownBranches(l, cx)
	}
	cfg := edit.InLoopForm(l.Info())
	for _, b := range slices.Clone(l.Blocks()) {
		if pred := b.SinglePred(); pred != nil && pred.SingleSucc() != nil && cfg.Loops.Of(pred) == l && cfg.Loops.Of(b) == l && b.Address() == nil {
			cx.Did(b, "%v is merged into %v, which leads nowhere else", b, pred)
			cfg.MergeIntoPred(b)
		}
	}
	cx.KeepLoops(cfg.Loops)
}

func foldKnownBranches(l *analysis.Loop, cx *passes.Context) {
	known := func(b *ir.Block) *ir.Block {
		if l.Info().Of(b) != l || b.Last().IsUncondBr() || b.Last().Op() == ir.IndirectBr {
			return nil
		}
		return edit.KnownTarget(b.Last())
	}
	if !slices.ContainsFunc(l.Blocks(), func(b *ir.Block) bool { return known(b) != nil }) {
		return
	}
	var live ir.BlockSet
	var folded []*ir.Block
	loopsBack := false
	live.Add(l.Header())
	for work := []*ir.Block{l.Header()}; len(work) > 0; work = work[1:] {
		target := known(work[0])
		if target != nil {
			folded = append(folded, work[0])
		}
		for succ := range work[0].Succs() {
			if target == nil || succ == target {
				loopsBack = loopsBack || succ == l.Header()
				if l.Contains(succ) && live.Add(succ) {
					work = append(work, succ)
				}
			}
		}
	}
	if len(folded) == 0 {
		return
	}
	if !loopsBack {
		cx.Missed(l.Header(), "the known branches of the loop at %v stay: without them it is no loop, which is for loop-deletion", l.Header())
		return
	}
	nest, blocks := edit.NestOf(l), slices.Clone(l.Outermost().Blocks())
	for _, b := range folded {
		cx.Did(b, "%v always goes to %v", b, edit.KnownTarget(b.Last()))
		edit.BranchTo(b.Last(), edit.KnownTarget(b.Last()), true)
	}
	reachable := l.Function().Reachable()
	edit.DeleteBlocks(slices.DeleteFunc(slices.Collect(l.Function().Blocks()), reachable.Has), true)
	nest.Restore(cx, blocks...)
}
