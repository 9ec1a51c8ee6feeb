// Speculative execution: the cheap instructions of an if with one arm move above its branch. Where threads
// run in step both ways are taken anyway, and the empty arm can then become a select.

package scalar

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

const (
	maxSpeculatedCost = 7
	maxLeftBehind     = 5
)

// Speculate hoists from the arm of each if that has no else. With onlyIfDivergent it does so only for a GPU.
func Speculate(f *ir.Function, cx *passes.Context, onlyIfDivergent bool) {
	if onlyIfDivergent && !f.Module().Target().BranchesDiverge() {
		return
	}
	for head := range f.Blocks() {
		if arm := onlyArm(head); arm != nil {
			speculateArm(arm, head.Last(), cx)
		}
	}
}

// onlyArm is the successor that a branch either takes or skips, or nil.
func onlyArm(head *ir.Block) *ir.Block {
	if !head.Last().IsCondBr() {
		return nil
	}
	d, isDiamond := diamondBelow(head)
	for i := range 2 {
		arm, other := head.Succ(i), head.Succ(1-i)
		skips := arm.SingleSucc() == other || (isDiamond && d.join != head && other.Len() == 1)
		if skips && arm.SinglePred() != nil && arm != head && other != head {
			return arm
		}
	}
	return nil
}

func speculateArm(arm *ir.Block, branch *ir.Instr, cx *passes.Context) {
	prices, q := cost.For(arm.Function()), facts.Query{}
	var moving []*ir.Instr
	var staying ir.InstrSet
	usesStaying := func(v ir.Value) bool { return ir.AsInstr(v) != nil && staying.Has(ir.AsInstr(v)) }
	total, left := 0, 0
	for in := range arm.Instrs() {
		isPure := in.Op() != ir.Phi && !in.IsTerminator() && !in.MayAccessMemory() && !in.Op().IsIntDivRem()
		if isPure && q.SafeToSpeculate(in) && !slices.ContainsFunc(in.OperandValues(), usesStaying) {
			moving, total = append(moving, in), total+prices.Of(in)
		} else {
			staying.Add(in)
			left++
		}
		if total > maxSpeculatedCost || left > maxLeftBehind {
			cx.Missed(arm, "nothing is hoisted from %v: too much would move, or too much would stay", arm)
			return
		}
	}
	for _, in := range moving {
		cx.Did(in, "%v now runs before the branch: it is cheap, and harmless if not needed", in)
		in.MoveBefore(branch)
		in.DropUBPromises()
		edit.DropLoc(in)
	}
}
