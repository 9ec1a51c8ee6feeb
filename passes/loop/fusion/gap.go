package fusion

// What lies between two loops, and how to get it out of the way. Either control runs straight from one to the other, or
// each is behind a guard, as loop-rotate leaves it, and the two guards make the same test:
//
//	guard -> leadIn -> first loop -> leadOut -> shared, ending in a guard -> approach -> second loop
//	   \------------------ skip ---------------^

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/depend"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit/induction"
)

type gap struct {
	first, second *analysis.Loop

	leadIn, leadOut, shared, approach []*ir.Block // without guards, there is only the approach
	guard, skip                       *ir.Block   // the first guard, and the block from which its other way joins

	stays ir.InstrSet // what cannot move above the first loop, and so goes below the second
}

func (g *gap) blocks() []*ir.Block { return slices.Concat(g.leadOut, g.shared, g.approach) }

// straightTo lists the blocks that lead to one with no choice and no join, and that one.
func straightTo(last *ir.Block) []*ir.Block {
	run := []*ir.Block{last}
	for pred := last.SinglePred(); pred != nil && pred.Last().IsUncondBr(); pred = pred.SinglePred() {
		run = append(run, pred)
	}
	slices.Reverse(run)
	return run
}

// guardOf is the block whose test decides whether a run of blocks starts, or nil.
func guardOf(run []*ir.Block) *ir.Block {
	if pred := run[0].SinglePred(); pred != nil && pred.Last().IsCondBr() {
		return pred
	}
	return nil
}

// findGap gives nil unless the second loop runs exactly when the first has.
func findGap(first, second *analysis.Loop, s *scev.Evolution) *gap {
	g, exit := &gap{first: first, second: second, approach: straightTo(second.Preheader())}, first.Exits()[0]
	if g.approach[0] == exit {
		return g
	}
	g.leadIn = straightTo(first.Preheader())
	if g.guard = guardOf(g.leadIn); g.guard == nil || guardOf(g.approach) == nil {
		return nil
	}
	g.shared = straightTo(guardOf(g.approach))
	for pred := range g.shared[0].Preds() {
		switch run := straightTo(pred); {
		case pred == g.guard:
			g.skip = pred
		case !pred.Last().IsUncondBr():
		case run[0] == exit:
			g.leadOut = run
		case guardOf(run) == g.guard && !slices.ContainsFunc(run, func(b *ir.Block) bool { return b.Len() > 1 }):
			g.skip = pred
		}
	}
	if g.shared[0].NumPreds() != 2 || g.skip == nil || g.leadOut == nil || !testAlike(g.leadIn, g.approach, s) {
		return nil
	}
	if loops, past := first.Info(), g.pastSecond(); loops.Of(past) != first.Parent() || loops.IsHeader(past) {
		return nil
	}
	return g
}

// pastSecond is where the second guard goes to skip its loop.
func (g *gap) pastSecond() *ir.Block {
	br := guardOf(g.approach).Last()
	if br.Succ(0) == g.approach[0] {
		return br.Succ(1)
	}
	return br.Succ(0)
}

// testAlike reports whether the guards of two runs of blocks let both start, or neither.
func testAlike(a, b []*ir.Block, s *scev.Evolution) bool {
	x, xHolds := facts.EdgeCondition(guardOf(a), a[0])
	y, yHolds := facts.EdgeCondition(guardOf(b), b[0])
	if x == y {
		return xHolds == yHolds
	}
	p, isComparison := facts.AsICmp(x, xHolds)
	q, isToo := facts.AsICmp(y, yHolds)
	if !isComparison || !isToo {
		return false
	}
	isSame := func(u, v ir.Value) bool { return s.Of(u) == s.Of(v) }
	return (p.Pred == q.Pred && isSame(p.X, q.X) && isSame(p.Y, q.Y)) || (p.Pred == q.Pred.Swapped() && isSame(p.X, q.Y) && isSame(p.Y, q.X))
}

func codeOf(blocks []*ir.Block) (code []*ir.Instr) {
	for _, b := range blocks {
		for in := range b.Instrs() {
			if !in.IsTerminator() {
				code = append(code, in)
			}
		}
	}
	return code
}

// planMoves lets each instruction of the gap go above the first loop if it can, and else below the second.
func (g *gap) planMoves(nests *depend.Nests, inFirst, inSecond []*ir.Instr) *induction.Refusal {
	isAccess := func(in *ir.Instr) bool { return in.Op() == ir.Load || in.Op() == ir.Store }
	conflicts := func(in *ir.Instr, others []*ir.Instr) bool {
		return isAccess(in) && slices.ContainsFunc(others, func(other *ir.Instr) bool {
			return isAccess(other) && (in.Op() == ir.Store || other.Op() == ir.Store) && nests.Between(other, in).Kind != depend.None
		})
	}
	above, guarded := slices.Clone(inFirst), codeOf(slices.Concat(g.leadIn, g.leadOut))
	for _, in := range codeOf(g.blocks()) {
		isShared := slices.Contains(g.shared, in.Block())
		mustStay := slices.ContainsFunc(in.OperandValues(), g.comesLate) || conflicts(in, above) || (isShared && conflicts(in, guarded))
		switch {
		case in.Op() == ir.Phi:
			g.stays.Add(in)
		case !mustStay:
		case isShared || conflicts(in, inSecond):
			return induction.Refuse("the %v in %v cannot be moved from between them", in.Op().String(), in.Block())
		default:
			g.stays.Add(in)
			above = append(above, in)
		}
	}
	for _, b := range g.second.Blocks() {
		for in := range b.Instrs() {
			if i := slices.IndexFunc(in.OperandValues(), g.comesLate); i >= 0 {
				return induction.Refuse("the second needs %v, which is known only when the first has ended", in.Operand(i))
			}
		}
	}
	return nil
}

// comesLate reports whether a value is not to be had before the first loop.
func (g *gap) comesLate(v ir.Value) bool {
	in := ir.AsInstr(v)
	return in != nil && (g.first.Contains(in.Block()) || g.stays.Has(in))
}
