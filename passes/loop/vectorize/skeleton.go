package vectorize

// The blocks around the vector loop. Each test may go straight to scalar.ph.
//
//	preheader                    are there enough iterations for one turn?
//	vector.scevcheck             do the addresses move as was assumed?
//	vector.memcheck              are the pointers far enough apart?
//	vector.main.loop.iter.check  * are there enough for the wide loop? If not, on to vec.epilog.ph
//	vector.ph
//	vector.body                  the vector loop
//	middle.block                 combines the lanes; goes to the exit if no iteration is left
//	vec.epilog.iter.check        * are enough left for the narrow loop?
//	vec.epilog.ph ...            * the same three blocks again, for the narrow loop
//	scalar.ph                    starts the scalar loop where the vector loop stopped
//
// Those with a star are there only if a second, narrower vector loop follows the first.

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/depend"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/hint"
)

// frame is what the vector loops of one scalar loop share.
type frame struct {
	count         ir.Value
	firsts, steps map[*node]ir.Value // of the phis, and of the inductions
	scoped        map[*depend.Access]alias.Tags
	scalarPH      *ir.Block
	arrivals      []arrival // at scalar.ph
}

// arrival is a block that goes on to a loop, and what the header's phis are by then.
type arrival struct {
	from   *ir.Block
	values map[*node]ir.Value
}

// bypass is a block that skips the vector loop when a condition holds.
type bypass struct {
	block *ir.Block
	when  ir.Value
}

// build leaves the dominators and the loops out of date.
func (c *candidate) build() {
	// Expressions are written first, into a straight line of blocks, while the analyses that this needs are true.
	cfg, enter := edit.InLoopForm(c.loop.Info()), c.preheader.Last()
	split := func(name string) *ir.Block { return cfg.SplitBefore(enter, name) }
	var assumptions, overlaps, mainCheck *ir.Block
	if len(c.memory.Assumptions) > 0 {
		assumptions = split("vector.scevcheck")
	}
	if len(c.memory.Overlaps) > 0 {
		overlaps = split("vector.memcheck")
	}
	if c.epilogueWidth > 0 {
		mainCheck = split("vector.main.loop.iter.check")
	}
	vectorPH := split("vector.ph")
	f := &frame{scoped: c.scopeRanges(), scalarPH: split("scalar.ph")}
	bypasses, testCost := c.writeTests(assumptions, overlaps)
	c.writeInvariants(f)
	least := max(c.stride(), c.leastTrips(testCost))
	if mainCheck != nil {
		least = c.epilogueWidth
	}
	if !c.foldsTail && !c.hasAtLeast(least) {
		bypasses = slices.Insert(bypasses, 0, bypass{c.preheader, c.isTooFew(edit.Before(c.preheader.Last()), f.count, least, "min.iters.check")})
	}

	w := c.newWriter(f, c.width, c.parts, vectorPH, "")
	ended := w.writeAll(ir.Zero(f.count.Type()), f.firsts)
	if mainCheck != nil {
		ended = w.writeEpilogue(mainCheck, ended)
	}
	f.arrivals = slices.Insert(f.arrivals, 0, ended)
	for _, b := range bypasses {
		c.skipTo(f.scalarPH, b)
		f.arrivals = append(f.arrivals, arrival{b.block, f.firsts})
	}
	resumed := c.merge(f.scalarPH, f.arrivals)
	for phi := range c.header.Phis() {
		phi.SetIncomingFrom(f.scalarPH, resumed[c.nodeOf(phi)])
	}
	// Where a test can fail, the scalar loop may have all the work to do, and is still worth unrolling.
	c.annotate(c.latch.Last(), "epilogue", func(trips int) int { return trips % c.stride() }, !c.hasTests())
	for b := f.scalarPH.Prev(); b != c.preheader; b = b.Prev() {
		tidy(b)
	}
}

// tidy removes from a new block the addresses and the moves of lanes that it has twice, and what nothing needs, such as a mask.
func tidy(b *ir.Block) {
	byOperand := map[ir.Value][]*ir.Instr{}
	for _, in := range slices.Collect(b.Instrs()) {
		if !slices.Contains([]ir.Opcode{ir.GetElementPtr, ir.InsertElement, ir.ExtractElement, ir.ShuffleVector}, in.Op()) {
			continue
		}
		earlier := byOperand[in.Operand(0)]
		if i := slices.IndexFunc(earlier, in.SameComputation); i >= 0 {
			earlier[i].SetFlags(earlier[i].Flags() & in.Flags())
			in.ReplaceWith(earlier[i])
		} else {
			byOperand[in.Operand(0)] = append(earlier, in)
		}
	}
	for in := range b.Backward() {
		if !in.IsLifetimeMarker() && edit.IsDead(in) {
			in.Erase()
		}
	}
}

// writeTests fills the blocks that test assumptions and overlaps, which may be nil, and prices them.
func (c *candidate) writeTests(assumptions, overlaps *ir.Block) (bypasses []bypass, price int) {
	add := func(b *ir.Block, when ir.Value) (price int) {
		if when == nil || ir.IsZero(when) {
			return 0
		}
		bypasses = append(bypasses, bypass{b, when})
		for in := range b.Backward() {
			if ir.Value(in) != when && edit.IsDead(in) {
				in.Erase()
			} else {
				price += c.model.Of(in)
			}
		}
		return price
	}
	if assumptions != nil {
		price = add(assumptions, c.testerIn(assumptions).assumptionsFail())
	}
	if overlaps != nil {
		price += add(overlaps, c.testerIn(overlaps).pointersConflict())
	}
	return bypasses, price
}

// hasAtLeast reports whether the vector loop is sure to have so many iterations to do.
func (c *candidate) hasAtLeast(least int) bool {
	fewest := c.scev.RangeAtEntry(c.loop, c.trips, false).UMin()
	return fewest.ActiveBits() > 30 || c.vectorTrips(int(fewest.Uint64())) >= least
}

func (c *candidate) isTooFew(b edit.Builder, count ir.Value, least int, name string) ir.Value {
	p := ir.ULT
	if c.keepsLast {
		p = ir.ULE
	}
	return b.Compare(p, count, ir.ConstInt(count.Type(), int64(least)), name)
}

func (c *candidate) skipTo(target *ir.Block, b bypass) {
	br := ir.NewCondBr(b.when, target, b.block.Succ(0))
	b.block.Last().ReplaceWithNew(br)
	if _, isWeighted := hint.LatchOdds(c.loop); isWeighted {
		br.SetBranchWeights([]uint64{1, 127})
	}
}

// writeInvariants computes the count, and the starts and the steps of the phis.
func (c *candidate) writeInvariants(f *frame) {
	at := c.preheader.Last()
	f.count, f.firsts, f.steps = c.expander.Expand(c.trips, at), map[*node]ir.Value{}, map[*node]ir.Value{}
	for _, n := range c.body {
		if n.Op() == ir.Phi && n.Block() == c.header {
			f.firsts[n] = n.IncomingFrom(f.scalarPH)
		}
		if n.role == counts { // the first iteration has no need of a step, so it must not be spoiled by one that is poison
			f.steps[n] = frozen(edit.Before(at), c.expander.Expand(c.memory.Assumed(n.step), at))
		} else if n.role == reduces && n.reduction.op == ir.Select { // lanes are compared with it
			f.firsts[n] = frozen(edit.Before(at), f.firsts[n])
		}
	}
}

// merge gives a block a phi for each of the header's.
func (c *candidate) merge(b *ir.Block, arrivals []arrival) map[*node]ir.Value {
	names := map[role]string{counts: "bc.resume.val", reduces: "bc.merge.rdx", recurs: "scalar.recur.init"}
	merged := map[*node]ir.Value{}
	for original := range c.header.Phis() {
		n := c.nodeOf(original)
		phi := edit.Before(b.Last()).Add(ir.NewPhi(n.Type(), len(arrivals)), names[n.role])
		for _, a := range arrivals {
			phi.AddIncoming(a.values[n], a.from)
		}
		merged[n] = phi
	}
	return merged
}

// writeEpilogue puts a narrower vector loop after the one that has been written.
func (w *writer) writeEpilogue(mainCheck *ir.Block, ended arrival) arrival {
	w.scalarPH.SetName("vec.epilog.scalar.ph")
	check, entry := w.newBlock("vec.epilog.iter.check"), w.newBlock("vec.epilog.ph")
	middle := ended.from.Last()
	middle.SetSucc(middle.NumSuccs()-1, check)
	edit.AtEnd(entry).Add(ir.NewBr(w.scalarPH), "")
	w.skipTo(entry, bypass{mainCheck, w.isTooFew(edit.Before(mainCheck.Last()), w.count, w.stride(), "min.iters.check")})

	w.enter(check)
	skipped := arrival{check, map[*node]ir.Value{}}
	for phi := range w.header.Phis() {
		n := w.nodeOf(phi)
		if skipped.values[n] = ended.values[n]; n.role == counts {
			skipped.values[n] = w.counterAt(w.here, n, w.done, "ind.end")
		}
	}
	w.arrivals = append(w.arrivals, skipped)

	index := edit.Before(entry.Last()).Add(ir.NewPhi(w.done.Type(), 2), "vec.epilog.resume.val")
	index.AddIncoming(w.done, check)
	index.AddIncoming(ir.Zero(w.done.Type()), mainCheck)
	starts := w.merge(entry, []arrival{{check, ended.values}, {mainCheck, w.firsts}})
	if counter := w.plainCounter(); counter != nil {
		starts[counter] = index
	}
	ended = w.newWriter(w.frame, w.epilogueWidth, 1, entry, "vec.epilog.").writeAll(index, starts)

	br := w.here.Add(ir.NewCondBr(w.isTooFew(w.here, w.left, w.epilogueWidth, "min.epilog.iters.check"), w.scalarPH, entry), "")
	br.SetBranchWeights([]uint64{uint64(w.epilogueWidth), uint64(w.stride() - w.epilogueWidth)})
	return ended
}
