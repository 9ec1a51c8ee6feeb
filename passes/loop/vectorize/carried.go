package vectorize

// The values that one turn hands to the next: inductions, reductions and recurrences.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// advance adds to an integer or a pointer, and may wrap.
func advance(b edit.Builder, v, by ir.Value, name string) ir.Value {
	switch {
	case ir.IsZero(by):
		return v
	case v.Type().Scalar().IsPointer():
		return b.PtrAdd(v, by, 0, name)
	case ir.IsZero(v):
		return by
	}
	return b.Binary(ir.Add, 0, v, by, name)
}

// times multiplies a step by a number of iterations.
func times(b edit.Builder, step, iterations ir.Value) ir.Value {
	iterations = b.Resize(ir.ZExt, iterations, step.Type(), "")
	if ir.IsOne(step) || ir.IsZero(iterations) {
		return iterations
	}
	return b.Binary(ir.Mul, 0, iterations, step, "")
}

// phiOf is the phi of an induction, which may be cut down from it.
func (c *candidate) phiOf(counter *node) *node {
	if counter.Op() == ir.Trunc {
		return c.nodeOf(counter.Operand(0))
	}
	return counter
}

// counterAt is the value of an induction's phi after some iterations.
func (f *frame) counterAt(b edit.Builder, phi *node, iterations ir.Value, name string) ir.Value {
	start, step := f.firsts[phi], f.steps[phi]
	if ir.IsAllOnes(step) && start.Type().IsInt() {
		return b.Binary(ir.Sub, 0, start, b.Resize(ir.ZExt, iterations, step.Type(), ""), name)
	}
	return advance(b, start, times(b, step, iterations), name)
}

// writeCounterLanes computes the scalars of an induction from the index.
func (w *writer) writeCounterLanes(n *node) {
	x := w.of(n.Instr)
	if n.Type().IsPointer() {
		x.base = times(w.here, w.steps[n], w.index)
	} else {
		x.base = w.here.Resize(ir.ZExt, w.counterAt(w.here, w.phiOf(n), w.index, "offset.idx"), n.Type(), "")
	}
	for i := range w.stride() {
		if n.lanes.includes(i, w.width) || (w.width == 1 && n.wantsVector) {
			x.lanes[i] = w.counterLane(n, i)
		}
	}
	if w.width == 1 {
		x.parts = x.lanes
	}
}

func (w *writer) counterLane(n *node, lane int) ir.Value {
	step := w.steps[n]
	v := advance(w.here, w.of(n.Instr).base, times(w.here, step, ir.ConstInt(step.Type(), int64(lane))), "")
	if n.Type().IsPointer() {
		return w.here.PtrAdd(w.firsts[n], v, 0, "next.gep")
	}
	return v
}

// laneNumbers is the vector 0, 1, 2 and so on, from some number up.
func (w *writer) laneNumbers(t *ir.Type, first int) ir.Value {
	var numbers []ir.Constant
	for i := range w.width {
		numbers = append(numbers, ir.ConstInt(t, int64(first+i)))
	}
	if w.width == 1 {
		return numbers[0]
	}
	return ir.Aggregate(w.vectorType(t), numbers)
}

// writeCounter gives an induction a vector phi.
func (w *writer) writeCounter(n *node) {
	b, x, step := w.setup.counters, w.of(n.Instr), w.steps[n]
	start := w.starts[w.phiOf(n)]
	if n.Op() == ir.Trunc {
		start = b.Cast(ir.Trunc, start, n.Type(), "")
	}
	first, steps := splat(b, start, w.vectorType(n.Type())), splat(w.setup.ends, step, w.vectorType(step.Type()))
	first = w.stepOn(b, n, first, b.Binary(ir.Mul, 0, w.laneNumbers(step.Type(), 0), steps, ""), "induction")
	x.partStep = b.Binary(ir.Mul, 0, steps, ir.ConstInt(steps.Type(), int64(w.width)), "")
	x.phis = []*ir.Instr{w.carry(first, "vec.ind")}
	x.parts = []ir.Value{x.phis[0]}
	for part := 1; part < w.parts; part++ {
		x.parts = append(x.parts, advance(w.here, x.parts[part-1], x.partStep, "step.add"))
	}
}

// stepOn is advance for the lanes of an induction. It promises what the scalar loop does, if a turn's steps add up without wrapping.
func (w *writer) stepOn(b edit.Builder, n *node, v, by ir.Value, name string) ir.Value {
	sum := advance(b, v, by, name)
	if n.Op() != ir.Phi || w.foldsTail || ir.AsOp(sum, ir.Add) == nil || sum == v || sum == by {
		return sum
	}
	step, isConstant := ir.AsInt(w.steps[n])
	next := ir.AsOp(n.IncomingFrom(w.latch), ir.Add)
	isSmall := isConstant && step.Abs().ActiveBits()+apint.New(64, uint64(w.stride())).ActiveBits() < n.Type().Bits()
	if isSmall && next != nil && next.Operand(0) == ir.Value(n.Instr) {
		ir.AsInstr(sum).SetFlags(next.Flags())
	}
	return sum
}

func (w *writer) writeReduction(n *node) {
	x, t, start := w.of(n.Instr), w.vectorType(n.Type()), w.starts[n]
	if n.reduction.isOrdered {
		x.phis = []*ir.Instr{w.carry(start, "vec.phi")}
		return
	} else if w.isPartial(n.reduction, w.width) {
		t = lanesOf(n.Type(), w.width/n.reduction.scale)
	}
	var first, others ir.Value
	if neutral := n.reduction.neutral(); neutral != nil {
		others = splat(w.setup.reductions, neutral, t)
		first = insert(w.setup.reductions, others, start, laneNumber(others, 0), "")
	} else {
		others = splat(w.setup.splats, n.reduction.untouched(start), t)
		first = others
	}
	for range w.parts {
		phi := w.carry(first, "vec.phi")
		x.phis, x.parts, first = append(x.phis, phi), append(x.parts, phi), others
	}
}

// writeOrderedSum adds the lanes to the sum one after the other. Its parts are the sums so far.
func (w *writer) writeOrderedSum(n *node) {
	phi, flags := n.reduction.phi, n.Flags()&ir.FastMath
	terms := w.eachPart(func(part int) ir.Value {
		switch {
		case n.IsCall():
			return w.here.Binary(ir.FMul, flags, w.vectors(n.Operand(0))[part], w.vectors(n.Operand(1))[part], "")
		case n.Operand(0) == ir.Value(phi.Instr):
			return w.vectors(n.Operand(1))[part]
		}
		return w.vectors(n.Operand(0))[part]
	})
	var sum ir.Value = w.of(phi.Instr).phis[0]
	w.writeParts(n, func(part int) ir.Value {
		if w.width == 1 {
			sum = w.here.Binary(ir.FAdd, flags, sum, terms[part], "")
		} else {
			sum = w.here.Intrinsic(intrinsic.VectorReduceFAdd, []*ir.Type{terms[part].Type()}, []ir.Value{sum, terms[part]}, "").AddFlags(flags)
		}
		return sum
	})
}

// spliceMask takes the last lane of one vector, and all but the last of the next.
func spliceMask(width int) (mask []int) {
	for i := range width {
		mask = append(mask, width-1+i)
	}
	return mask
}

func (w *writer) startRecurrence(n *node) {
	empty := ir.Poison(w.vectorType(n.Type()))
	first := insert(w.setup.counters, empty, w.starts[n], laneNumber(empty, w.width-1), "vector.recur.init")
	w.of(n.Instr).phis = []*ir.Instr{w.carry(first, "vector.recur")}
}

// writeRecurrence shifts the lanes of the value that a phi trails by one. The first comes from the turn before.
func (w *writer) writeRecurrence(n *node) {
	trailed := append([]ir.Value{w.of(n.Instr).phis[0]}, w.vectors(n.IncomingFrom(w.latch))...)
	w.writeParts(n, func(part int) ir.Value {
		if w.width == 1 {
			return trailed[part]
		}
		return w.here.Value(ir.NewShuffle(trailed[part], trailed[part+1], spliceMask(w.width)), "")
	})
}

// closeCycle gives the phis of a value what they are in the next turn.
func (w *writer) closeCycle(n *node) {
	x, last := w.of(n.Instr), w.parts-1
	for part, phi := range x.phis {
		switch {
		case n.role == counts:
			phi.AddIncoming(w.stepOn(w.here, n, x.parts[last], x.partStep, "vec.ind.next"), w.block)
		case n.role == recurs, n.reduction.isOrdered:
			phi.AddIncoming(w.vectors(n.IncomingFrom(w.latch))[last], w.block)
		default:
			phi.AddIncoming(w.vectors(n.IncomingFrom(w.latch))[part], w.block)
		}
	}
}
