package fusion

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/induction"
)

// close empties the gap, and lets the first body run on into the second, whose test then decides for both.
func (g *gap) close() {
	first, second := induction.EndsOf(g.first), induction.EndsOf(g.second)
	for _, in := range codeOf(g.blocks()) {
		switch {
		case g.stays.Has(in):
		case slices.Contains(g.shared, in.Block()):
			in.MoveBefore(g.guard.Last())
		default:
			in.MoveBefore(first.Preheader.Last())
		}
	}
	if g.guard != nil {
		g.mergeGuards()
	}
	for _, b := range append(g.blocks(), second.Exit) {
		edit.FoldSingleEntryPhis(b)
	}
	below := second.Exit.First()
	for _, in := range codeOf(g.blocks()) {
		in.MoveBefore(below)
	}

	fused := induction.Ends{Preheader: first.Preheader, Header: first.Header, Latch: second.Latch, Exit: second.Exit}
	first.Header.ReplacePhiPred(first.Latch, second.Latch)
	for _, phi := range slices.Collect(second.Header.Phis()) {
		induction.MovePhi(phi, second, fused)
	}
	second.Latch.Last().ReplaceOperand(second.Header, first.Header)
	induction.ForgetParallel(second.Latch.Last())
	replaceTest(first.Latch, second.Header)
	edit.DeleteBlocks(g.blocks(), true)
	edit.CFG{}.MergeIntoPred(second.Header)
}

// mergeGuards makes the first guard skip both loops, and drops the second.
func (g *gap) mergeGuards() {
	join, secondGuard, past := g.shared[0], guardOf(g.approach), g.pastSecond()
	g.skip.Last().ReplaceOperand(join, past)
	past.ReplacePhiPred(secondGuard, g.skip)
	replaceTest(secondGuard, g.approach[0])
	// The first loop's results now meet their values for a skipped loop further on.
	for _, phi := range slices.Collect(join.Phis()) {
		result := edit.NewSSA(phi.Type(), phi.Name())
		result.Define(g.skip, phi.IncomingFrom(g.skip))
		result.Define(join, phi)
		phi.RemoveIncomingIf(func(b *ir.Block) bool { return b == g.skip })
		for _, use := range slices.Collect(phi.Uses()) {
			result.Rewrite(use)
		}
		result.RewriteRecords(phi)
	}
}

// replaceTest ends a block with a plain branch, and leaves all phis as they are.
func replaceTest(b, target *ir.Block) {
	condition := b.Last().Operand(0)
	b.Last().ReplaceWithNew(ir.NewBr(target))
	edit.EraseIfDead(condition)
}
