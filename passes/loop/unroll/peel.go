package unroll

// Peeling puts copies of the first iterations before a loop, or a copy of the last one after it. The
// copies keep their branch weights, so the body as a whole stays as frequent as it was.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/expand"
	"github.com/optplay/optplay/passes/edit/hint"
)

func (c *candidate) peelFirst(p plan) {
	name, leaving := c.header.Name()+".peel", c.departures()
	preheader := c.newJump(c.preheader.Name()+".peel.newph", c.preheader.Next(), c.header)
	end := c.newJump(name+".next", preheader, preheader)
	top := c.newJump(name+".begin", end, end)
	redirect(c.preheader, c.header, top)

	inputs := c.carried(c.preheader, nil)
	for range p.peeled {
		next := c.newJump(name+".next", end, end)
		clones := c.copyIteration(".peel", next, inputs)
		leaving.repeatFor(clones)
		redirect(top, end, clones.Block(c.header))
		latch := clones.Block(c.latch)
		redirect(latch, clones.Block(c.header), next)
		latch.Last().SetMetadata(ir.MDLoop, nil)
		top, inputs = next, c.carried(c.latch, clones)
	}
	c.enterFrom(preheader, inputs)
	c.notePeeled(p.peeled)
	if p.final {
		markUnrolled(c.latch.Last())
	}
}

func (c *candidate) notePeeled(n int) {
	before, _ := hint.Number(c.loop, peeledHint)
	hint.SetNumber(c.latch.Last(), peeledHint, before+n)
	c.setEstimate(c.latch.Last(), c.estimate-n)
}

// canPeelLast reports whether the loop's only exit is when a counter that goes up by one equals a
// bound, so that lowering the bound ends it one iteration sooner.
func (c *candidate) canPeelLast() bool {
	br, backedges := c.latch.Last(), c.counts.Exact
	if backedges == nil || len(c.exiting) != 1 || c.exiting[0] != c.latch || !br.IsCondBr() || c.convergent {
		return false
	}
	test := ir.AsOp(br.Operand(0), ir.ICmp)
	if test == nil || !test.HasOneUse() || !test.Predicate().IsEquality() || (test.Predicate() == ir.NE) != (br.Succ(0) == c.header) {
		return false
	}
	counter, bound := c.scev.Of(test.Operand(0)), test.Operand(1)
	if !bound.Type().IsInt() || !c.loop.IsInvariant(bound) || !counter.IsAffineIn(c.loop) || !counter.Step().Is(1) {
		return false
	}
	x, at := expand.New(c.scev, "peel"), c.preheader.Last()
	return c.runsTwice() || x.IsSafe(backedges, at) && !x.IsExpensive(c.loop, at, expand.CheapBudget, backedges)
}

func (c *candidate) runsTwice() bool {
	return c.scev.Holds(ir.NE, c.counts.Exact, c.scev.Const(c.counts.Exact.Type(), 0))
}

func (c *candidate) peelLast(settled []outcome) {
	var goesRound ir.Value // nil if it is sure to
	if at := c.preheader.Last(); !c.runsTwice() {
		backedges := c.frozenIfNeeded(expand.New(c.scev, "peel").Expand(c.counts.Exact, at))
		goesRound = edit.Before(at).Compare(ir.NE, backedges, ir.Zero(backedges.Type()), "")
	}
	c.notePeeled(1)
	exit, leaving := c.latchExit(), c.departures()
	end := c.newJump(c.header.Name()+".peel.next", exit, exit)
	next := c.newJump(exit.Name()+".peel.next", end, end)
	top := c.newJump(exit.Name()+".peel.begin", next, next)

	first, inputs := c.carried(c.preheader, nil), c.carried(c.latch, nil)
	for i, v := range inputs {
		phi := addPhi(top, "", v, c.latch)
		if inputs[i] = phi; goesRound != nil {
			phi.AddIncoming(first[i], c.preheader)
		}
	}
	clones := c.copyIteration(".peel", next, inputs)
	redirect(top, next, clones.Block(c.header))
	last := clones.Block(c.latch).Last()
	last.SetSucc(0, next)
	last.SetSucc(1, next)
	last.SetMetadata(ir.MDLoop, nil)
	for _, d := range leaving {
		d.phi.ReplaceWith(clones.Of(d.value))
	}

	for _, o := range settled {
		ir.ReplaceAllUses(o.test, ir.ConstBool(o.test.Type(), o.holds))
	}
	redirect(c.latch, exit, top)
	test := ir.AsInstr(c.latch.Last().Operand(0))
	test.SetOperand(1, edit.Before(test).Binary(ir.Sub, 0, test.Operand(1), ir.ConstInt(test.Operand(1).Type(), 1), ""))
	test.DropFlags(ir.SameSign)
	if goesRound != nil {
		preheader := c.newJump(c.preheader.Name()+".split", c.preheader.Next(), c.header)
		c.weigh(endWith(c.preheader, ir.NewCondBr(goesRound, preheader, top)), preheader, c.again(1))
		c.enterFrom(preheader, first)
	}
}
