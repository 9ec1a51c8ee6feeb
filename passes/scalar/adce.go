package scalar

// Aggressive dead code elimination (Cytron et al., 1991, section 7.1) takes everything for dead until
// something with an effect needs it: as an operand, or as a branch that decides whether it runs.

import (
	"slices"

	"github.com/optplay/optplay/analysis/story"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// ADCE erases the instructions and the branches that no effect depends on, cycles included. It keeps
// loops, which may not end.
func ADCE(f *ir.Function, cx *passes.Context) {
	a, before := liveness{post: cx.PostDomTree(f), narrator: cx.Narrator}, f.Epoch()
	a.tellStart()
	a.markRoots(f)
	a.tellRoots()
	a.propagate()
	a.tellDead()
	a.bypassDeadBranches(f, cx)

	var dead []*ir.Instr
	for _, b := range slices.Backward(slices.Collect(f.Blocks())) {
		for in := range b.Backward() {
			if !a.live.Has(in) {
				cx.Did(in, "%v is removed: nothing with an effect depends on it", in)
				edit.Salvage(in)
				dead = append(dead, in)
			}
		}
	}
	for _, in := range dead {
		in.Erase()
	}
	a.tellSwept(f.Epoch() != before)
}

type liveness struct {
	post *dom.Tree
	live ir.InstrSet
	work []*ir.Instr

	liveBlocks  ir.BlockSet
	hasLivePhis ir.BlockSet
	matters     ir.BlockSet // it matters whether control comes here
	newMatters  []*ir.Block

	narrator *story.Narrator
}

func (a *liveness) markRoots(f *ir.Function) {
	for in := range f.Instrs() {
		isChoice := in.Op() == ir.Br || in.Op() == ir.Switch
		if in.Op().IsEHPad() || in.MayHaveSideEffects() || in.IsTerminator() && !isChoice {
			a.mark(in)
		}
	}
	// In reverse post-order, the edges that close cycles are those that lead backward.
	var passed ir.BlockSet
	for _, b := range f.ReversePostOrder() {
		passed.Add(b)
		if slices.ContainsFunc(slices.Collect(b.Succs()), passed.Has) {
			a.mark(b.Last())
		}
	}
	for _, root := range a.post.Children(nil) {
		if root.Last().Op() != ir.Ret {
			for _, b := range a.post.Subtree(root) {
				a.mark(b.Last())
			}
		}
	}
	a.markBlock(f.Entry())
}

func (a *liveness) mark(in *ir.Instr) {
	if !a.live.Add(in) {
		return
	}
	a.work = append(a.work, in)
	a.markBlock(in.Block())
	if !in.IsUncondBr() {
		for succ := range in.Succs() {
			a.markBlock(succ)
		}
	}
}

func (a *liveness) markBlock(b *ir.Block) {
	if a.liveBlocks.Add(b) {
		a.markMatters(b)
		if b.Last().IsUncondBr() {
			a.mark(b.Last())
		}
	}
}

func (a *liveness) markMatters(b *ir.Block) {
	if a.matters.Add(b) {
		a.newMatters = append(a.newMatters, b)
	}
}

func (a *liveness) propagate() {
	for len(a.work) > 0 || len(a.newMatters) > 0 {
		for len(a.work) > 0 {
			in := a.work[len(a.work)-1]
			a.work = a.work[:len(a.work)-1]
			waiting := len(a.work)
			for _, operand := range in.Operands() {
				if def := ir.AsInstr(operand); def != nil {
					a.mark(def)
				}
			}
			if in.Op() == ir.Phi && a.hasLivePhis.Add(in.Block()) {
				for pred := range in.Block().Preds() {
					a.markMatters(pred)
				}
			}
			a.tellOperands(in, waiting)
		}
		// The branches that decide whether a block runs are on its post-dominance frontier.
		mattering := a.newMatters
		deciding := a.post.IteratedFrontier(mattering, func(b *ir.Block) bool { return !a.live.Has(b.Last()) })
		a.newMatters = nil
		for _, b := range deciding {
			a.mark(b.Last())
		}
		a.tellDeciding(mattering, deciding)
	}
}

// bypassDeadBranches makes each branch that decides nothing take the edge that is nearest to an exit.
func (a *liveness) bypassDeadBranches(f *ir.Function, cx *passes.Context) {
	var nearness *ir.BlockMap[int]
	for b := range f.Blocks() {
		terminator := b.Last()
		if !a.live.Add(terminator) || terminator.IsUncondBr() {
			continue
		}
		if nearness == nil {
			nearness = nearnessToExits(f)
		}
		target := slices.MaxFunc(slices.Collect(b.Succs()), func(x, y *ir.Block) int { return nearness.Get(x) - nearness.Get(y) })
		cx.Did(terminator, "%v now always goes to %v: nothing with an effect depends on its branch", b, target)
		a.live.Add(edit.BranchTo(terminator, target, false))
	}
}

// nearnessToExits numbers the blocks in post-order of a search backward from the exits, so that each
// has a successor with a higher number.
func nearnessToExits(f *ir.Function) *ir.BlockMap[int] {
	type frame struct {
		block *ir.Block
		preds []*ir.Block
	}
	var numbers ir.BlockMap[int]
	var seen ir.BlockSet
	count := 0
	exits := slices.DeleteFunc(slices.Collect(f.Blocks()), func(b *ir.Block) bool { return b.NumSuccs() > 0 })
	for stack := []frame{{preds: exits}}; len(stack) > 1 || len(stack[0].preds) > 0; {
		top := &stack[len(stack)-1]
		if len(top.preds) == 0 {
			count++
			numbers.Set(top.block, count)
			stack = stack[:len(stack)-1]
			continue
		}
		next := top.preds[0]
		if top.preds = top.preds[1:]; seen.Add(next) {
			stack = append(stack, frame{next, slices.Collect(next.Preds())})
		}
	}
	return &numbers
}
