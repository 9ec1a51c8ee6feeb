package unroll

// A processor that fetches many instructions at once has no loop buffer to fill, but two kinds of loop still run
// faster on it in copies: a short one that stores what it loads, and one that skips ahead by what it loads.

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit/hint"
)

const (
	fetchWidth    = 16 // instructions
	maxShortLoop  = 10
	maxFetched    = 3 * fetchWidth
	maxBlocks     = 8
	minWorthwhile = 33 // iterations
)

// copiesForWideMachine is how many copies to make of a loop whose count is known only as it runs; 1 for none.
func (c *candidate) copiesForWideMachine() int {
	l := c.loop
	isPlain := len(l.Children()) == 0 && len(l.Blocks()) <= maxBlocks && len(c.exiting) == 1 && !c.hasCalls && !c.hasVectors
	isLong := c.trips == 0 && (c.maxTrips == 0 || c.maxTrips >= minWorthwhile)
	switch {
	case !isPlain || !isLong || hint.IsSet(l, "llvm.loop.isvectorized"):
	case len(l.Blocks()) == 1 && c.size <= maxShortLoop && c.storesWhatItLoads():
		return copiesToFillFetches(c.size)
	case len(l.Blocks()) > 1 && c.skipsByWhatItLoads():
		return runtimeCopies
	}
	return 1
}

// copiesToFillFetches leaves as little as it can of the last fetch unused.
func copiesToFillFetches(size int) int {
	best := 1
	for copies := 1; copies <= runtimeCopies && copies*size <= maxFetched; copies++ {
		if used := copies * size % fetchWidth; used == 0 || used > best*size%fetchWidth {
			best = copies
		}
	}
	return best
}

func (c *candidate) storesWhatItLoads() bool {
	moves := func(access *ir.Instr) bool { return !c.scev.IsInvariant(c.scev.Of(access.Address()), c.loop) }
	isLoaded := func(v ir.Value) bool {
		load := ir.AsOp(v, ir.Load)
		return load != nil && !c.loop.IsInvariant(load) && moves(load)
	}
	for store := range c.header.Instrs() {
		if store.Op() != ir.Store || !moves(store) {
			continue
		}
		if stored := ir.AsInstr(store.Operand(0)); stored != nil && (isLoaded(stored) || slices.ContainsFunc(stored.OperandValues(), isLoaded)) {
			return true
		}
	}
	return false
}

// skipsByWhatItLoads recognizes a header that may go straight to the latch, by a test of something loaded.
func (c *candidate) skipsByWhatItLoads() bool {
	br := c.header.Last()
	if !br.IsCondBr() || c.latch.NumPreds() < 2 || (br.Succ(0) != c.latch && br.Succ(1) != c.latch) {
		return false
	}
	test := ir.AsOp(br.Operand(0), ir.ICmp)
	if test == nil {
		return false
	}
	const maxLooks = 32
	work := []ir.Value{test.Operand(0)}
	for i := 0; i < min(len(work), maxLooks); i++ {
		switch in := ir.AsInstr(work[i]); {
		case c.loop.IsInvariant(work[i]) || in.Op() == ir.Phi:
		case in.Op() == ir.Load:
			return true
		default:
			work = append(work, in.OperandValues()...)
		}
	}
	return false
}

// suitToWideMachine allows a remainder loop where that pays, as long as its count is next to free.
func (c *candidate) suitToWideMachine(o Options) {
	if !cost.For(c.loop.Function()).UnrollsScalarLoops || c.limits.thrift != "" {
		return
	}
	if copies := c.copiesForWideMachine(); copies > 1 {
		c.limits.runtime = o.Runtime == nil || *o.Runtime
		c.limits.runtimeCopies, c.limits.countBudget = copies, cost.Basic
	}
}
