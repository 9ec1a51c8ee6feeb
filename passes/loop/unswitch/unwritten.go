package unswitch

// A test of memory is not invariant if the loop writes that memory. But if only one side of the test does, then a
// loop that once takes the other side will take it for ever. So the test is also made before the loop, and for that
// outcome chooses a copy that has only the harmless side.

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/hint"
)

// alreadyTried marks the loop that is left for the other outcome, which still has the test.
const alreadyTried = "llvm.loop.unswitch.partial.disable"

const maxRecomputed, maxWrites = 32, 100

// unwrittenTest is the header's branch, if one of its sides leaves what it tests as it is.
func (u *unswitcher) unwrittenTest() (candidate, bool) {
	br := u.loop.Header().Last()
	if !br.IsCondBr() || br.Succ(0) == br.Succ(1) || u.loop.Hint(alreadyTried) != nil {
		return candidate{}, false
	}
	test := ir.AsInstr(br.Operand(0))
	if test == nil || u.loop.IsInvariant(test) || !(test.Op().IsCompare() || test.Op() == ir.Trunc) {
		return candidate{}, false
	}
	steps := u.loadsBehind(test)
	if steps == nil {
		return candidate{}, false
	}
	for side, outcome := range [...]bool{true, false} {
		if u.leavesAlone(br.Succ(side), steps) {
			return candidate{br, condition{parts: []ir.Value{test}, decides: outcome, recomputed: steps}}, true
		}
	}
	return candidate{}, false
}

// loadsBehind gives, in the header's order, a test and the loads and addresses that it is made from. It gives nil if
// there is more to it than those.
func (u *unswitcher) loadsBehind(test *ir.Instr) []*ir.Instr {
	steps := []*ir.Instr{test}
	for i := 0; i < len(steps); i++ {
		for _, operand := range steps[i].Operands() {
			in := ir.AsInstr(operand)
			if u.loop.IsInvariant(operand) || slices.Contains(steps, in) {
				continue
			}
			isPlainLoad := in.Op() == ir.Load && in.IsSimple() && u.isSureToRun(in)
			if !(isPlainLoad || in.Op() == ir.GetElementPtr) || len(steps) == maxRecomputed {
				return nil
			}
			steps = append(steps, in)
		}
	}
	slices.SortFunc(steps, func(a, b *ir.Instr) int {
		if a.ComesBefore(b) {
			return -1
		}
		return 1
	})
	return steps
}

// leavesAlone reports whether nothing writes what the steps load, on any way round the loop through one side.
func (u *unswitcher) leavesAlone(side *ir.Block, steps []*ir.Instr) bool {
	header := u.loop.Header()
	if side == header || !u.loop.Contains(side) {
		return false
	}
	aa, writes := alias.For(u.loop.Function(), u.Tree, &u.cx.Cache).AcrossIterations(), 0
	isHarmless := func(b *ir.Block) bool {
		for in := range b.Instrs() {
			if !in.MayWriteMemory() {
				continue
			}
			changes := func(step *ir.Instr) bool { return step.Op() == ir.Load && aa.MayWrite(in, alias.Of(step)) }
			if writes++; writes > maxWrites || slices.ContainsFunc(steps, changes) {
				return false
			}
		}
		return true
	}
	// Every way round has these two, and a counter in memory is written in one of them.
	latch := u.loop.Latch()
	isLeftAlone := isHarmless(header) && isHarmless(latch)
	ir.DepthFirst(side, func(b *ir.Block) bool {
		isBetween := b != header && u.loop.Contains(b)
		isLeftAlone = isLeftAlone && (!isBetween || b == latch || isHarmless(b))
		return isLeftAlone && isBetween
	}, func(*ir.Block) {})
	return isLeftAlone
}

// branchOnRecomputed ends a block with the test as the first iteration will make it.
func (u *unswitcher) branchOnRecomputed(fork *ir.Block, c candidate, decided, undecided *ir.Block) {
	clones := edit.Clones{}
	for _, step := range c.recomputed {
		clone := clones.Instr(step)
		clone.InsertBefore(fork.Last())
		edit.DropLoc(clone)
	}
	test := clones.Of(c.parts[0])
	if !u.isSureToRun(c.test) {
		test = u.frozen(test, fork.Last())
	}
	br := ir.NewCondBr(test, decided, undecided)
	if !c.decides {
		br.SwapSuccs()
	}
	fork.Last().ReplaceWithNew(br)
	hint.Set(u.loop.Latch().Last(), alreadyTried, "llvm.loop.unswitch.partial")
}
