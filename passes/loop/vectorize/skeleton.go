package vectorize

// The blocks around the vector loop. Each test may go straight to scalar.ph.
//
//	preheader         are there enough iterations for one turn?
//	vector.scevcheck  do the addresses move as was assumed?
//	vector.memcheck   are the pointers far enough apart?
//	vector.ph
//	vector.body       the vector loop
//	middle.block      combines the lanes; goes to the exit if no iteration is left
//	scalar.ph         starts the scalar loop where the vector loop stopped

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/hint"
)

// bypass is a block that skips the vector loop when a condition holds.
type bypass struct {
	block *ir.Block
	when  ir.Value
}

// build leaves the dominators and the loops out of date.
func (c *candidate) build() {
	w := &writer{candidate: c, splats: map[ir.Value]ir.Value{}, edges: map[[2]*ir.Block][]ir.Value{}, cursors: map[*stream]*cursor{}}
	// Expressions are written first, into a straight line of blocks, while the analyses that this needs are true.
	cfg, overlapTests := edit.InLoopForm(c.loop.Info()), c.overlapTests()
	enter := c.preheader.Last()
	trips := c.expander.Expand(c.trips, enter)
	stride := ir.ConstInt(trips.Type(), int64(c.stride()))
	bypasses := []bypass{{c.preheader, edit.Before(enter).Compare(ir.ULT, trips, stride, "min.iters.check")}}
	if len(c.doubts) > 0 {
		bypasses = append(bypasses, bypass{cfg.SplitBefore(enter, "vector.scevcheck"), c.writeTests(c.doubts, enter, "uneven")})
	}
	if len(overlapTests) > 0 {
		bypasses = append(bypasses, bypass{cfg.SplitBefore(enter, "vector.memcheck"), c.writeTests(overlapTests, enter, "conflict")})
	}
	vectorPH := cfg.SplitBefore(enter, "vector.ph")
	w.before = edit.Before(enter)
	w.done = w.before.Binary(ir.Sub, 0, trips, w.before.Binary(ir.URem, 0, trips, stride, "n.mod.vf"), "n.vec")
	w.writeInvariants(enter)
	w.scalarPH = cfg.SplitBefore(enter, "scalar.ph")
	w.before = edit.Before(vectorPH.Last())

	backedge := w.writeLoop(vectorPH)
	bypasses = slices.DeleteFunc(bypasses, func(b bypass) bool { return ir.IsZero(b.when) })
	w.writeMiddle(trips, bypasses)
	_, isWeighted := hint.LatchOdds(c.loop)
	for _, b := range bypasses {
		br := ir.NewCondBr(b.when, w.scalarPH, b.block.Succ(0))
		b.block.Last().ReplaceWithNew(br)
		if isWeighted {
			br.SetBranchWeights([]uint64{1, 127})
		}
	}
	c.annotate(backedge)
	for b := w.scalarPH.Prev(); b != vectorPH.Prev(); b = b.Prev() {
		for in := range b.Backward() {
			if !in.IsLifetimeMarker() && edit.IsDead(in) {
				in.Erase() // such as a mask that nothing needed
			}
		}
	}
}

// writeTests returns whether any of some tests holds.
func (c *candidate) writeTests(tests []test, at *ir.Instr, name string) (either ir.Value) {
	// The address of an access that never happens may be poison.
	mayBePoison := slices.ContainsFunc(c.body, func(n *node) bool { return n.isConditional && n.role == accesses })
	for _, t := range tests {
		x, y := c.expander.Expand(t.a, at), c.expander.Expand(t.b, at)
		holds := edit.Before(at).Compare(t.p, x, y, name)
		if mayBePoison {
			holds = frozen(edit.Before(at), holds)
		}
		if either != nil {
			holds = edit.Before(at).Binary(ir.Or, 0, either, holds, name+".any")
		}
		either = holds
	}
	return either
}

func frozen(b edit.Builder, v ir.Value) ir.Value {
	if (facts.Query{}).NotUndefOrPoison(v) {
		return v
	}
	return b.Value(ir.NewUnary(ir.Freeze, v), edit.Suffixed(v, ".fr"))
}

// writeInvariants computes the starts and the steps of inductions, reductions and streams.
func (w *writer) writeInvariants(at *ir.Instr) {
	// The first iteration has no need of a step, so it must not be spoiled by one that is poison.
	step := func(e *scev.Expr) ir.Value { return frozen(w.before, w.expander.Expand(e, at)) }
	for _, n := range w.body {
		v := &widened{}
		w.values.Set(n.Instr, v)
		switch {
		case n.role == counts && n.Op() == ir.Trunc:
			v.start, v.step = w.before.Cast(ir.Trunc, w.of(n.Operand(0)).start, n.Type(), ""), step(n.step)
		case n.role == counts:
			v.start, v.step = n.IncomingFrom(at.Block()), step(n.step)
		case n.role == reduces && n.reduction.op == ir.Select: // lanes are compared with it
			v.start = frozen(w.before, n.IncomingFrom(at.Block()))
		case n.role == reduces, n.role == recurs:
			v.start = n.IncomingFrom(at.Block())
		case n.role == accesses && n.isNeeded && n.access.stream != nil && w.cursors[n.access.stream] == nil:
			s := n.access.stream
			w.cursors[s] = &cursor{start: w.expander.Expand(s.start, at), step: w.expander.Expand(s.step, at)}
			if !s.isAlwaysUsed() {
				w.cursors[s].step = step(s.step)
			}
		}
	}
}

// writeLoop returns the vector loop's backedge, and leaves the writer in middle.block.
func (w *writer) writeLoop(vectorPH *ir.Block) *ir.Instr {
	t := w.done.Type()
	w.top = w.newBlock("vector.body")
	vectorPH.Last().SetSucc(0, w.top)
	w.enter(w.top)
	w.index = w.carry(ir.Zero(t), "index")
	for _, n := range w.body {
		if n.isNeeded {
			w.here.Loc = n.Loc()
			w.write(n)
		}
	}
	w.here.Loc = w.latch.Last().Loc()
	next := w.here.Binary(ir.Add, ir.NUW, w.index, ir.ConstInt(t, int64(w.stride())), "index.next")
	for _, n := range w.body {
		if n.isNeeded {
			w.closeCycle(n)
		}
	}
	w.index.AddIncoming(next, w.block)
	middle := w.newBlock("middle.block")
	backedge := w.here.Add(ir.NewCondBr(w.here.Compare(ir.EQ, next, w.done, "index.done"), middle, w.top), "")
	w.enter(middle)
	return backedge
}

// writeMiddle hands the values of the vector loop on to the scalar loop and to the exit.
func (w *writer) writeMiddle(trips ir.Value, bypasses []bypass) {
	results := map[ir.Value]ir.Value{} // the values at the latch, in the last iteration that was done
	for phi := range w.header.Phis() {
		n, next := w.nodeOf(phi), phi.IncomingFrom(w.latch)
		var resumed ir.Value
		name := "bc.resume.val"
		switch n.role {
		case counts:
			resumed = w.counterAt(w.before, n, w.done, "ind.end")
		case reduces:
			resumed, name = n.reduction.combine(w.here, w.vectors(next), w.of(phi).start), "bc.merge.rdx"
		default:
			resumed, name = w.lane(next, w.stride()-1), "scalar.recur.init"
		}
		results[next] = resumed
		merged := edit.Before(w.scalarPH.Last()).Add(ir.NewPhi(phi.Type(), len(bypasses)+1), name)
		merged.AddIncoming(resumed, w.block)
		for _, b := range bypasses {
			merged.AddIncoming(phi.IncomingFrom(w.scalarPH), b.block)
		}
		phi.SetIncomingFrom(w.scalarPH, merged)
	}
	for _, a := range w.all {
		if a.way == sunk {
			w.scalarAccess(a, results[a.Operand(0)], w.address(a, 0))
		}
	}
	if w.keepsLast {
		w.here.Add(ir.NewBr(w.scalarPH), "")
		return
	}
	exit := w.loop.Exits()[0]
	for phi := range exit.Phis() {
		v := phi.IncomingFrom(w.latch)
		switch n := w.nodeOf(v); {
		case n == nil:
		case results[v] != nil:
			v = results[v]
		case n.role == counts:
			v = w.counterAt(w.here, n, w.here.Binary(ir.Sub, 0, w.done, ir.ConstInt(w.done.Type(), 1), ""), "ind.escape")
		default:
			v = w.lane(v, w.stride()-1)
		}
		phi.AddIncoming(v, w.block)
	}
	br := w.here.Add(ir.NewCondBr(w.here.Compare(ir.EQ, trips, w.done, "cmp.n"), exit, w.scalarPH), "")
	if _, isWeighted := hint.LatchOdds(w.loop); isWeighted {
		br.SetBranchWeights([]uint64{1, uint64(w.stride() - 1)})
	}
}
