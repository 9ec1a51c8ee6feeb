package unroll

// Unrolling proper: chain copies of the body, drop the exit tests whose outcome the counts decide, and
// merge the blocks that then follow each other.

import (
	"slices"
	"strconv"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/hint"
)

// exitTest is a two-way branch out of the loop, with what is known of the iteration in which it leaves.
type exitTest struct {
	block           *ir.Block
	edge            int // the one that leaves
	trips, multiple int // as in candidate
}

func (c *candidate) exitTests() (tests []exitTest) {
	for _, b := range c.exiting {
		if br := b.Last(); br.IsCondBr() {
			t := exitTest{block: b, trips: tripsOf(c.counts.Exit(b).Exact), multiple: c.multipleAt(b)}
			if c.loop.Contains(br.Succ(0)) {
				t.edge = 1
			}
			tests = append(tests, t)
		}
	}
	return tests
}

// mayLeave reports whether the test may leave in the nth of some copies, counted from 1.
func (t exitTest) mayLeave(n, copies int, inFull bool) bool {
	switch {
	case inFull:
		return n == copies || t.trips == 0 || n == t.trips
	case t.trips > 0:
		return n%copies == t.trips%copies
	}
	return n%gcd(copies, t.multiple) == 0
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// unroll returns the blocks of all copies, and those of a remainder loop.
func (c *candidate) unroll(p plan) []*ir.Block {
	inFull := p.copies == c.maxTrips
	c.announce(p, inFull)
	tests := c.exitTests()
	var rest []*ir.Block
	if p.remainder {
		rest = c.addRemainder(p.copies)
		tests[0].multiple = p.copies
	}

	copies := c.chainCopies(p.copies)
	var region, latches []*ir.Block
	for _, clones := range copies {
		latches = append(latches, clones.Block(c.latch))
		for _, b := range c.blocks {
			region = append(region, clones.Block(b))
		}
	}
	if inFull {
		c.cutBackedge(copies[len(copies)-1].Block(c.latch))
	}
	for _, t := range tests {
		c.dropDecidedTests(t, copies, inFull)
	}
	if backedge := latches[len(latches)-1].Last(); !inFull && !hint.FollowUp(backedge, unrollPrefix, "unrolled") {
		c.setEstimate(backedge, c.estimate/p.copies)
		if p.final {
			markUnrolled(backedge)
		}
	}
	loops := c.loop.Info()
	if c.flattens(p) {
		c.recordFlattening(copies)
		mergeChain(latches, edit.InLoopForm(loops))
	} else {
		mergeChain(latches, edit.CFG{})
		c.nest.Recompute()
	}
	region = slices.DeleteFunc(region, (*ir.Block).IsErased)
	if p.remainder && p.copies == 2 {
		tidy(rest, loops)
	}
	if inFull {
		tidy(region, loops)
	} else {
		c.tidyLoop()
	}
	return append(region, rest...)
}

func (c *candidate) announce(p plan, inFull bool) {
	switch {
	case inFull && c.trips == p.copies:
		c.cx.Did(c.header, "the loop at %v is unrolled in full: its %v now stand in a row", c.header, iterations(p.copies))
	case inFull:
		c.cx.Did(c.header, "the loop at %v is unrolled in full: it has at most %v, and each copy keeps its exit test", c.header, iterations(p.copies))
	case p.remainder:
		c.cx.Did(c.header, "the loop at %v now does %v in each turn, and a remainder does those that are left over", c.header, iterations(p.copies))
	default:
		c.cx.Did(c.header, "the loop at %v now does %v in each turn", c.header, iterations(p.copies))
	}
}

// chainCopies makes each turn of the loop do n iterations, with all their tests. The first, nil, is the original.
func (c *candidate) chainCopies(n int) []edit.Clones {
	copies := make([]edit.Clones, n)
	leaving, before := c.departures(), c.latch.Next()
	for i := 1; i < n; i++ {
		copies[i] = c.copyIteration("."+strconv.Itoa(i), before, c.carried(c.latch, copies[i-1]))
		leaving.repeatFor(copies[i])
	}
	for i, v := range c.carried(c.latch, copies[n-1]) {
		c.phis[i].SetIncomingFrom(c.latch, v)
	}
	c.header.ReplacePhiPred(c.latch, copies[n-1].Block(c.latch))
	for i, clones := range copies {
		redirect(clones.Block(c.latch), clones.Block(c.header), copies[(i+1)%n].Block(c.header))
		if i < n-1 {
			clones.Block(c.latch).Last().SetMetadata(ir.MDLoop, nil) // it is no backedge now
		}
	}
	return copies
}

// cutBackedge is for a loop that never goes round again. If the latch cannot leave, it is never reached.
func (c *candidate) cutBackedge(latch *ir.Block) {
	if br := latch.Last(); br.IsCondBr() {
		exit := br.Succ(0)
		if exit == c.header {
			exit = br.Succ(1)
		}
		endWith(latch, ir.NewBr(exit))
	} else {
		endWith(latch, ir.NewUnreachable(br.Type().Context()))
	}
	for _, phi := range c.phis {
		phi.ReplaceWith(phi.IncomingFrom(c.preheader))
	}
}

// dropDecidedTests removes the copies of a test that cannot leave. A latch that stays stands for those
// before it that went, and its weights say so.
func (c *candidate) dropDecidedTests(t exitTest, copies []edit.Clones, inFull bool) {
	var dropped ir.BlockSet
	var exit *ir.Block
	span := 0
	for i, clones := range copies {
		b := clones.Block(t.block)
		br := b.Last()
		if span++; !t.mayLeave(i+1, len(copies), inFull) {
			exit = br.Succ(t.edge)
			dropped.Add(b)
			endWith(b, ir.NewBr(br.Succ(1-t.edge)))
			continue
		}
		if t.block == c.latch && br.IsCondBr() {
			if t.trips > 0 && !inFull {
				span = len(copies) // the tests after it go too
			}
			if span > 1 {
				c.weigh(br, br.Succ(1-t.edge), c.again(span))
			}
		}
		span = 0
	}
	if exit != nil {
		for phi := range exit.Phis() {
			phi.RemoveIncomingIf(dropped.Has)
		}
	}
}

// flattens reports whether a plan leaves code with no loop and one way out. That is the usual case, and
// so simple that the analyses are updated in place, and not computed again for the whole function.
func (c *candidate) flattens(p plan) bool {
	return p.copies == c.maxTrips && c.innermost && len(c.exiting) == 1 && c.exiting[0] == c.latch && c.trips == p.copies
}

func (c *candidate) recordFlattening(copies []edit.Clones) {
	loops, tree := c.loop.Info(), c.loop.Info().DomTree()
	latch := c.latch
	for _, clones := range copies[1:] {
		for _, b := range c.blocks {
			idom := latch
			if b != c.header {
				idom = clones.Block(tree.Idom(b))
			}
			tree.SetIdom(clones.Block(b), idom)
			loops.Place(clones.Block(b), c.loop.Parent())
		}
		latch = clones.Block(c.latch)
	}
	tree.SetIdom(latch.Succ(0), latch)
	c.loop.Dissolve()
}

// mergeChain merges each latch with the block that it jumps to, where nothing else leads there.
func mergeChain(latches []*ir.Block, cfg edit.CFG) {
	var merged *ir.Block
	for _, latch := range latches {
		if latch.IsErased() {
			latch = merged // it was also its copy's header
		}
		if latch.Last().IsUncondBr() && cfg.MergeIntoPred(latch.Succ(0)) {
			merged = latch
		}
	}
}
