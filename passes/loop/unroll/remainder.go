package unroll

// Runtime unrolling. The count is computed before the loop, and a copy of the loop, the remainder,
// does count % copies iterations. The loop itself is then left with a multiple of the copies, and
// needs one test for all of them. The remainder runs last, as an epilog, if that lets a counter of
// the loop keep its constant start; otherwise first, as a prolog.

import (
	"math/bits"
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/expand"
	"github.com/optplay/optplay/passes/edit/hint"
)

func (c *candidate) objectionToRemainder(p plan) string {
	backedges := c.counts.Exit(c.latch).Exact
	switch {
	case len(c.exiting) > 1:
		return "it has several exits, so a remainder loop would save few tests"
	case !c.loop.IsExiting(c.latch):
		return "it does not test at its bottom, as it would after loop-rotate"
	case backedges == nil || !backedges.Type().IsInt() || bits.Len(uint(p.copies)) > backedges.Width():
		return "how often it runs cannot be computed beforehand"
	}
	x, at, trips := expand.New(c.scev, "unroll"), c.preheader.Last(), c.scev.Plus(backedges, 1)
	switch {
	case !x.IsSafe(backedges, at):
		return "how often it runs cannot be computed beforehand"
	case !p.anyPrice && x.IsExpensive(c.loop, at, c.limits.countBudget, trips):
		return "computing how often it runs would cost too much"
	}
	return ""
}

// frozenIfNeeded makes a count fit to branch on before the loop. The loop would have branched on it
// too, unless its first iteration never got to the latch.
func (c *candidate) frozenIfNeeded(count ir.Value) ir.Value {
	mayHang := func(inner *analysis.Loop) bool {
		return !c.scev.MustEnd(inner) && c.scev.Counts(inner).ConstantMax == nil
	}
	at := c.preheader.Last()
	reachesLatch := c.scev.HasNoAbnormalExits(c.loop) && !slices.ContainsFunc(c.loop.PreOrder()[1:], mayHang)
	if reachesLatch || (facts.Query{Dom: c.loop.Info().DomTree()}).At(at).NotUndefOrPoison(count) {
		return count
	}
	return edit.Before(at).Add(ir.NewUnary(ir.Freeze, count), "")
}

// split is a loop's count, divided by the number of copies.
type split struct {
	*candidate
	copies           int
	trips, backedges ir.Value // trips is 0 for the largest count, since it wraps
	extra            ir.Value // trips % copies, without that wrapping
	exit             *ir.Block
	results          departures
}

// addRemainder returns the remainder's blocks.
func (c *candidate) addRemainder(copies int) []*ir.Block {
	s := &split{candidate: c, copies: copies, exit: c.latchExit(), results: c.departures()}
	s.computeCounts()
	var clones edit.Clones
	isLast := slices.ContainsFunc(c.carried(c.preheader, nil), func(v ir.Value) bool { _, ok := ir.AsInt(v); return ok })
	if asked, isAsked := c.cx.Settings["unroll-runtime-epilog"]; isAsked {
		isLast = asked != 0
	}
	if isLast {
		clones = s.addEpilog()
	} else {
		clones = s.addProlog()
	}
	blocks := make([]*ir.Block, len(c.blocks))
	for i, b := range c.blocks {
		blocks[i] = clones.Block(b)
	}
	if copies == 2 {
		s.straighten(clones)
	}
	return blocks
}

func (s *split) number(n int) ir.Value { return ir.ConstInt(s.trips.Type(), int64(n)) }

func (s *split) computeCounts() {
	at, backedges := s.preheader.Last(), s.counts.Exit(s.latch).Exact
	x, b := expand.New(s.scev, "unroll"), edit.Before(at)
	trips := x.Expand(s.scev.Plus(backedges, 1), at)
	if s.trips = s.frozenIfNeeded(trips); s.trips != trips {
		s.backedges = b.Binary(ir.Add, 0, s.trips, s.number(-1), "")
	} else {
		s.backedges = x.Expand(backedges, at)
	}
	if s.copies&(s.copies-1) == 0 {
		s.extra = b.Binary(ir.And, 0, s.trips, s.number(s.copies-1), "xtraiter")
		return
	}
	rest := b.Binary(ir.URem, 0, s.backedges, s.number(s.copies), "")
	s.extra = b.Binary(ir.URem, 0, b.Binary(ir.Add, 0, rest, s.number(1), ""), s.number(s.copies), "xtraiter")
}

// hasExtra asks, at the end of a block, whether the remainder has anything to do.
func (s *split) hasExtra(b *ir.Block) ir.Value {
	return edit.Before(b.Last()).Compare(ir.NE, s.extra, s.number(0), "lcmp.mod")
}

// isShort asks, at the end of a block, whether the remainder has everything to do.
func (s *split) isShort(b *ir.Block) ir.Value {
	return edit.Before(b.Last()).Compare(ir.ULT, s.backedges, s.number(s.copies-1), "")
}

// addCounter gives a loop a phi that counts its iterations, and returns how many are done at its latch.
func (s *split) addCounter(name string, preheader, header, latch *ir.Block) ir.Value {
	counter := addPhi(header, name, s.number(0), preheader)
	done := edit.Before(latch.Last()).Binary(ir.Add, 0, counter, s.number(1), name+".next")
	counter.AddIncoming(done, latch)
	return done
}

// copyRemainder puts a copy of the loop between two blocks, the first of which jumps to the second. It
// starts from the inputs, and does the extra iterations.
func (s *split) copyRemainder(name string, preheader, exit *ir.Block, inputs []ir.Value) edit.Clones {
	clones := s.copyLoop("."+name, exit)
	header, latch := clones.Block(s.header), clones.Block(s.latch)
	redirect(preheader, exit, header)
	header.ReplacePhiPred(s.preheader, preheader)
	for i, phi := range s.phis {
		ir.AsInstr(clones[phi]).SetIncomingFrom(preheader, inputs[i])
	}
	done := s.addCounter(name+".iter", preheader, header, latch)
	more := edit.Before(latch.Last()).Compare(ir.NE, done, s.extra, name+".iter.cmp")
	backedge := endWith(latch, ir.NewCondBr(more, header, exit))
	backedge.CopyMetadata(s.latch.Last(), ir.MDLoop)
	_, mean := s.leftovers(s.copies)
	s.weigh(backedge, header, 1-1/mean)
	if !hint.FollowUp(backedge, unrollPrefix, "remainder") {
		s.setEstimate(backedge, s.estimate%s.copies)
		markUnrolled(backedge)
	}
	return clones
}

// leaveThrough puts a block on the loop's way out, and returns it.
func (s *split) leaveThrough() *ir.Block {
	after := s.newJump(s.exit.Name()+".unr-lcssa", s.exit, s.exit)
	redirect(s.latch, s.exit, after)
	s.exit.ReplacePhiPred(s.latch, after)
	for _, d := range s.results {
		d.phi.SetIncomingFrom(after, addPhi(after, d.phi.Name()+".ph", d.value, s.latch))
	}
	return after
}

// addEpilog builds: if the count is not short, the loop; then, if anything is left, the remainder.
func (s *split) addEpilog() edit.Clones {
	guard, first := s.preheader, s.carried(s.preheader, nil)
	after := s.leaveThrough()
	done := s.newJump(s.exit.Name()+".epilog-lcssa", s.exit, s.exit)
	start := s.newJump(s.header.Name()+".epil.preheader", done, done)
	inputs := s.carried(s.latch, nil)
	for i, phi := range s.phis {
		init := addPhi(start, phi.Name()+".epil.init", first[i], guard)
		init.AddIncoming(addPhi(after, phi.Name()+".unr", inputs[i], s.latch), after)
		inputs[i] = init
	}
	clones := s.copyRemainder("epil", start, done, inputs)
	for _, d := range s.results {
		d.phi.AddIncoming(addPhi(done, d.phi.Name()+".ph", clones.Of(d.value), clones.Block(s.latch)), done)
	}

	preheader := s.newJump(guard.Name()+".new", guard.Next(), s.header)
	s.enterFrom(preheader, first)
	s.weigh(endWith(guard, ir.NewCondBr(s.isShort(guard), start, preheader)), preheader, s.again(s.copies-1))
	s.weigh(endWith(after, ir.NewCondBr(s.hasExtra(after), start, s.exit)), s.exit, s.endsEvenly(s.copies))
	// A short count is all extra, which later passes could not easily tell.
	edit.Before(start.Last()).Intrinsic(intrinsic.Assume, nil, []ir.Value{s.hasExtra(start)}, "")

	goal := edit.Before(preheader.Last()).Binary(ir.Sub, 0, s.trips, s.extra, "unroll_iter")
	br, p := s.latch.Last(), ir.EQ
	if br.Succ(0) == s.header {
		p = ir.NE
	}
	br.SetOperand(0, edit.Before(br).Compare(p, s.addCounter("niter", preheader, s.header, s.latch), goal, "niter.ncmp"))
	s.phis = slices.Collect(s.header.Phis())
	return clones
}

// addProlog builds: if anything is extra, the remainder; then, if the count is not short, the loop.
func (s *split) addProlog() edit.Clones {
	guard, first, name := s.preheader, s.carried(s.preheader, nil), s.header.Name()+".prol"
	preheader := s.newJump(guard.Name()+".new", guard.Next(), s.header)
	join := s.newJump(name+".loopexit", preheader, preheader)
	done := s.newJump(name+".loopexit.unr-lcssa", join, join)
	start := s.newJump(name+".preheader", done, done)
	clones := s.copyRemainder("prol", start, done, first)
	joined := func(phi *ir.Instr, skipped, last ir.Value) ir.Value {
		v := addPhi(join, phi.Name()+".unr", skipped, guard)
		v.AddIncoming(addPhi(done, phi.Name()+".unr.ph", clones.Of(last), clones.Block(s.latch)), done)
		return v
	}
	s.leaveThrough()
	inputs := s.carried(s.latch, nil)
	// The phis stand in the order of the latch's edges.
	for succ := range s.latch.Succs() {
		if succ == s.header {
			for i, phi := range s.phis {
				inputs[i] = joined(phi, first[i], inputs[i])
			}
			continue
		}
		for _, d := range s.results {
			d.phi.AddIncoming(joined(d.phi, ir.Poison(d.phi.Type()), d.value), join)
		}
	}
	s.enterFrom(preheader, inputs)
	none, _ := s.leftovers(s.copies)
	s.weigh(endWith(guard, ir.NewCondBr(s.hasExtra(guard), start, join)), join, none)
	s.weigh(endWith(join, ir.NewCondBr(s.isShort(join), s.exit, preheader)), preheader, s.again(s.copies-1))
	return clones
}

// straighten is for a remainder that runs just once, and so need not be a loop.
func (s *split) straighten(clones edit.Clones) {
	header, latch := clones.Block(s.header), clones.Block(s.latch)
	more, exit := latch.Last().Operand(0), latch.Succ(1)
	endWith(latch, ir.NewBr(exit))
	edit.DropPhiEntries(header, latch, true)
	edit.FoldSingleEntryPhis(header)
	edit.EraseIfDead(more)
	edit.CFG{}.MergeIntoPred(exit)
}
