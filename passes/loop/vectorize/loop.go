package vectorize

// One vector loop, with the block before it and the one after.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/hint"
)

func (c *candidate) newWriter(f *frame, width, parts int, entry *ir.Block, prefix string) *writer {
	c.shape(width)
	w := &writer{
		candidate: c, frame: f, width: width, parts: parts, entry: entry, prefix: prefix,
		splats: map[ir.Value]ir.Value{}, edges: map[[2]*ir.Block][]ir.Value{},
	}
	for _, n := range c.body {
		w.values.Set(n.Instr, &widened{lanes: make([]ir.Value, w.stride())})
	}
	return w
}

// writeAll writes the loop, given the iteration that it begins with and what the phis are then.
func (w *writer) writeAll(first ir.Value, starts map[*node]ir.Value) arrival {
	w.starts = starts
	w.countTurns(edit.Before(w.entry.Last()))
	// Each section of vector.ph grows in front of a marker.
	for _, section := range []*edit.Builder{&w.setup.ends, &w.setup.reductions, &w.setup.hoisted, &w.setup.splats, &w.setup.counters} {
		marker := edit.Before(w.entry.Last()).Add(ir.NewUnary(ir.Freeze, ir.Poison(first.Type())), "")
		*section = edit.Before(marker)
		defer marker.Erase()
	}
	w.writeTop(first)
	for _, n := range w.body {
		if n.isNeeded() {
			w.here.Loc = n.Loc()
			w.write(n)
		}
	}
	w.here.Loc = w.latch.Last().Loc()
	backedge := w.writeLatch()
	ended := w.writeMiddle()
	if w.prefix == "" && w.vectorTrips(w.maxTrips) <= w.stride() {
		w.straighten(backedge)
	}
	return ended
}

// countTurns rounds the count down to whole turns, or up if the last one is masked.
func (w *writer) countTurns(b edit.Builder) {
	count, t := w.count, w.count.Type()
	stride := ir.ConstInt(t, int64(w.stride()))
	if w.foldsTail {
		count = b.Binary(ir.Add, 0, count, ir.ConstInt(t, int64(w.stride()-1)), "n.rnd.up")
	}
	w.left = b.Binary(ir.URem, 0, count, stride, "n.mod.vf")
	if w.keepsLast {
		w.left = b.Select(b.Compare(ir.EQ, w.left, ir.Zero(t), ""), stride, w.left, "")
	}
	w.done = b.Binary(ir.Sub, 0, count, w.left, "n.vec")
}

// writeTop writes the phis, and what follows from them alone.
func (w *writer) writeTop(first ir.Value) {
	w.top = w.newBlock(w.prefix + "vector.body")
	w.entry.Last().SetSucc(0, w.top)
	w.enter(w.top)
	w.index = w.carry(first, "index")
	var counters []*node
	// The phis keep the order of the header's, and narrow counters follow.
	for _, b := range w.loop.Blocks() {
		for in := range b.Instrs() {
			switch n := w.nodeOf(in); {
			case n.role == reduces:
				w.writeReduction(n)
			case n.role == recurs:
				w.startRecurrence(n)
			case n.role == counts && n.isNeeded():
				if counters = append(counters, n); n.wantsVector && w.width > 1 {
					w.writeCounter(n)
				}
			}
		}
	}
	for _, n := range counters {
		w.writeCounterLanes(n)
	}
	if w.foldsTail {
		w.maskTail()
	}
}

// maskTail finds the lanes that are not past the end.
func (w *writer) maskTail() {
	t := w.count.Type()
	last := w.vectors(w.setup.ends.Binary(ir.Sub, 0, w.count, ir.ConstInt(t, 1), "trip.count.minus.1"))[0]
	var iterations []ir.Value
	if counter := w.plainCounter(); counter != nil && counter.wantsVector {
		iterations = w.vectors(counter.Instr)
	} else {
		index := splat(w.here, w.index, last.Type())
		iterations = w.eachPart(func(part int) ir.Value { return advance(w.here, index, w.laneNumbers(t, part*w.width), "vec.iv") })
	}
	w.active = w.eachPart(func(part int) ir.Value { return w.here.Compare(ir.ULE, iterations[part], last, "") })
}

// writeLatch returns the backedge, and leaves the writer in middle.block.
func (w *writer) writeLatch() *ir.Instr {
	flags := ir.NUW
	if w.foldsTail && w.maxTrips == unbounded {
		flags = 0
	}
	next := w.here.Binary(ir.Add, flags, w.index, ir.ConstInt(w.done.Type(), int64(w.stride())), "index.next")
	for _, n := range w.body {
		w.closeCycle(n)
	}
	w.index.AddIncoming(next, w.block)
	middle := w.newBlock(w.prefix + "middle.block")
	backedge := w.here.Add(ir.NewCondBr(w.here.Compare(ir.EQ, next, w.done, ""), middle, w.top), "")
	backedge.CopyMetadata(w.latch.Last(), ir.MDLoop)
	w.annotate(backedge, "vectorized", func(trips int) int { return trips / w.stride() }, true)
	w.enter(middle)
	return backedge
}

// straighten takes the backedge from a vector loop that has only one turn.
func (w *writer) straighten(backedge *ir.Instr) {
	latch := backedge.Block()
	backedge.ReplaceWithNew(ir.NewBr(backedge.Succ(0)))
	edit.DropPhiEntries(w.top, latch, true)
}

// result combines the lanes of a reduction. Those past the end keep what they had a turn before.
func (w *writer) result(phi *node) ir.Value {
	parts := w.vectors(phi.IncomingFrom(w.latch))
	if w.foldsTail {
		next := parts
		parts = w.eachPart(func(part int) ir.Value {
			return w.here.Select(w.active[part], next[part], w.vectors(phi.Instr)[part], "")
		})
	}
	return phi.reduction.combine(w.here, parts, w.starts[phi])
}

// writeMiddle hands the values of the vector loop on to the exit, and returns them for the next loop.
func (w *writer) writeMiddle() arrival {
	ended := arrival{w.block, map[*node]ir.Value{}}
	results := map[ir.Value]ir.Value{} // the values at the latch, in the last iteration that was done
	for phi := range w.header.Phis() {
		n, next := w.nodeOf(phi), phi.IncomingFrom(w.latch)
		switch n.role {
		case counts:
			results[next] = w.counterAt(w.setup.ends, n, w.done, "")
		case reduces:
			results[next] = w.result(n)
		default:
			results[next] = w.lane(next, w.stride()-1)
		}
		ended.values[n] = results[next]
	}
	for _, a := range w.all {
		if a.way == sunk {
			w.scalarAccess(a, results[a.Operand(0)], w.lane(a.Address(), 0))
		}
	}
	if w.keepsLast {
		w.here.Add(ir.NewBr(w.scalarPH), "")
		return ended
	}
	exit := w.latch.Succ(0)
	if exit == w.header {
		exit = w.latch.Succ(1)
	}
	for phi := range exit.Phis() {
		v := phi.IncomingFrom(w.latch)
		switch n := w.nodeOf(v); {
		case n == nil:
		case results[v] != nil:
			v = results[v]
		case n.role == counts:
			last := w.counterAt(w.here, w.phiOf(n), w.here.Binary(ir.Sub, 0, w.done, ir.ConstInt(w.done.Type(), 1), ""), "ind.escape")
			if v = last; n.Op() == ir.Trunc {
				v = w.here.Cast(ir.Trunc, last, n.Type(), "")
			}
		default:
			v = w.lane(v, w.stride()-1)
		}
		phi.AddIncoming(v, w.block)
	}
	var isFinished ir.Value = w.count.Type().Context().Bool(true)
	if !w.foldsTail {
		isFinished = w.here.Compare(ir.EQ, w.count, w.done, "cmp.n")
	}
	br := w.here.Add(ir.NewCondBr(isFinished, exit, w.scalarPH), "")
	if _, isWeighted := hint.LatchOdds(w.loop); isWeighted {
		br.SetBranchWeights([]uint64{1, uint64(w.stride() - 1)})
	}
	return ended
}
