package unswitch

// This file picks the test that is cheapest to unswitch by copying the loop.

import (
	"math/bits"
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/profile"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

const (
	maxGrowth  = 50 // in instructions
	freeClones = 8  // past this many tests to unswitch, each one doubles the price
)

// candidate is a branch, a switch or a select with an invariant condition.
type candidate struct {
	test *ir.Instr
	condition
}

func (u *unswitcher) growthLimit() int { return u.cx.Setting("unswitch-threshold", maxGrowth) }

func (u *unswitcher) duplicateForBest(allowed bool) bool {
	if !allowed && !u.cx.Listening() {
		return false
	}
	candidates := u.candidates()
	if len(candidates) == 0 {
		return false
	}
	refuse := func(c candidate, why string, args ...any) bool {
		u.cx.Missed(c.test, "the test of %v stays in the loop: "+why, append([]any{c.parts[0]}, args...)...)
		return false
	}
	calls, hasProfile := profile.EntryCount(u.loop.Function())
	switch f := u.loop.Function(); {
	case !allowed:
		return refuse(candidates[0], "that takes a copy of the loop, which needs simple-loop-unswitch<nontrivial>")
	case f.HasAttr(ir.AttrOptSize) || f.HasAttr(ir.AttrMinSize) || hasProfile && calls == 0:
		return refuse(candidates[0], "that takes a copy of the loop, and this function is to be small")
	case f.Module().Target().BranchesDiverge():
		return refuse(candidates[0], "that takes a copy of the loop, and on a GPU threads that disagree would run both")
	case !u.canCopy():
		return refuse(candidates[0], "the loop cannot be copied")
	}
	sizes, total := u.dominatedSizes()
	best, least := candidates[0], -1
	for _, c := range candidates {
		if price := u.growth(c, sizes, total) * u.crowding(c, candidates); least < 0 || price < least {
			best, least = c, price
		}
	}
	if least >= u.growthLimit() {
		return refuse(best, "copying the loop would cost %v, and the limit is %v", least, u.growthLimit())
	}
	if best.recomputed != nil {
		u.cx.Did(best.test, "once %v is %v, nothing changes what it tests, so that case gets a copy of the loop", best.parts[0], best.decides)
	} else {
		u.cx.Did(best.test, "%v does not change in the loop, so it now chooses between copies of the loop", best.parts[0])
	}
	u.prepareToChange()
	u.duplicate(best)
	return true
}

func (u *unswitcher) candidates() (found []candidate) {
	for _, b := range u.loop.Blocks() {
		if u.Loops.Of(b) != u.loop {
			continue
		}
		for in := range b.Instrs() {
			isSelect := in.Op() == ir.Select && in.Operand(0).Type().IsBool() && !in.Type().IsBool()
			if !isSelect && !((in.IsCondBr() || in.Op() == ir.Switch) && b.UniqueSucc() == nil) {
				continue
			}
			if c := u.invariantsIn(in.Operand(0)); len(c.parts) > 0 && (c.isWhole || in.Op() != ir.Switch) {
				found = append(found, candidate{in, c})
			}
		}
	}
	isHeaders := func(c candidate) bool { return c.test == u.loop.Header().Last() }
	if !slices.ContainsFunc(found, isHeaders) {
		if c, ok := u.unwrittenTest(); ok {
			found = append(found, c)
		}
	}
	return found
}

func (u *unswitcher) canCopy() bool {
	var passed ir.BlockSet
	for _, b := range u.loop.ReversePostOrder() {
		passed.Add(b)
		for succ := range b.Succs() {
			if passed.Has(succ) && !u.Tree.Dominates(succ, b) { // copying could turn such a cycle into new loops
				return false
			}
		}
		if op := b.Last().Op(); op == ir.IndirectBr || op == ir.CallBr || b.Address() != nil {
			return false
		}
		for in := range b.Instrs() {
			if !edit.CanDuplicate(in) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(u.loop.Exits(), func(exit *ir.Block) bool { return !edit.CanSplitPreds(exit, nil) })
}

// dominatedSizes gives, for each block, the size of the part of the loop that it dominates.
func (u *unswitcher) dominatedSizes() (sizes *ir.BlockMap[int], total int) {
	sizes, prices := new(ir.BlockMap[int]), cost.For(u.loop.Function())
	for _, b := range slices.Backward(u.loop.ReversePostOrder()) {
		for in := range b.Instrs() {
			*sizes.At(b) += prices.Size(in)
		}
		if size := sizes.Get(b); b != u.loop.Header() {
			*sizes.At(u.Tree.Idom(b)) += size
		}
	}
	return sizes, sizes.Get(u.loop.Header())
}

// growth leaves out the code that only one edge leads to, since that ends up in just one copy.
func (u *unswitcher) growth(c candidate, sizes *ir.BlockMap[int], total int) int {
	if c.test.Op() == ir.Select {
		return total
	}
	targets := edit.Distinct(slices.Collect(c.test.Succs()))
	for _, to := range targets {
		isInBoth := !c.isWhole && to == c.decidedTarget()
		if !isInBoth && u.owns(c.test.Block(), to) {
			total -= sizes.Get(to)
		}
	}
	return total * (len(targets) - 1)
}

func (c candidate) decidedTarget() *ir.Block {
	if c.decides {
		return c.test.Succ(0)
	}
	return c.test.Succ(1)
}

// owns reports whether the only way into a block is from b.
func (u *unswitcher) owns(b, to *ir.Block) bool {
	for pred := range to.Preds() {
		if pred != b && !u.Tree.Dominates(to, pred) {
			return false
		}
	}
	return true
}

// crowding raises the price where unswitching again and again would grow the code exponentially.
func (u *unswitcher) crowding(c candidate, all []candidate) int {
	// copies counts the loops that a test would leave. An exit that is on every path makes none.
	copies := func(test *ir.Instr) int {
		if test.Op() == ir.Select {
			return 2
		}
		isOnEveryPath := u.Tree.Dominates(test.Block(), u.loop.Latch())
		return len(slices.DeleteFunc(slices.Collect(test.Succs()), func(b *ir.Block) bool { return isOnEveryPath && !u.loop.Contains(b) }))
	}
	if copies(c.test) <= 1 {
		return 1
	}
	doublings := 0
	for _, other := range all {
		doublings += bits.Len(uint(max(copies(other.test), 1))) - 1
	}
	neighbours := max(len(u.Loops.TopLevel())/2, 1)
	if parent := u.loop.Parent(); parent != nil {
		neighbours = len(parent.Children()) * max(len(parent.Blocks())/8, 1)
	}
	return min(neighbours<<min(max(doublings-freeClones, 0), 6), u.growthLimit())
}
