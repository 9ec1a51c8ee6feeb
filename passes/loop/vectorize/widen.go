package vectorize

// The vector form of each instruction. Branches are if-converted: every block runs for all lanes, and a mask
// says in which of them it counts. Elsewhere its results may be poison, so masks are only ever applied by select.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

func (w *writer) write(n *node) {
	x := w.of(n.Instr)
	switch n.role {
	case widens:
		x.parts = w.eachPart(func(part int) ir.Value { return w.widen(n, part) })
	case uniform:
		x.scalar = w.copyLane(n, 0)
	case repeats:
		for i := range w.stride() {
			x.lanes = append(x.lanes, w.copyLane(n, i))
		}
	case counts:
		w.writeCounter(n, x)
	case reduces:
		w.writeReduction(n, x)
	case recurs:
		w.writeRecurrence(n, x)
	case blends:
		x.parts = w.eachPart(func(part int) ir.Value { return w.blend(n, part) })
	case branches:
		w.writeMasks(n)
	case accesses:
		w.writeAccess(n.access, x)
	}
}

func (w *writer) copyLane(n *node, lane int) ir.Value {
	clone := n.Clone()
	for i, operand := range n.Operands() {
		clone.SetOperand(i, w.lane(operand, lane))
	}
	if n.isConditional {
		clone.DropUBPromises()
	}
	return w.here.Value(clone, n.Name())
}

// staysScalar reports whether an operand need not, or must not, be a vector.
func (w *writer) staysScalar(n *node, i int) bool {
	switch n.Intrinsic() {
	case intrinsic.Abs, intrinsic.Ctlz, intrinsic.Cttz:
		return i == 1
	}
	return (n.Op() == ir.GetElementPtr || n.Op() == ir.Select && i == 0) && w.isUniform(n.Operand(i))
}

func (w *writer) widen(n *node, part int) ir.Value {
	t, operands := w.vectorType(n.Type()), n.OperandValues()
	if n.IsCall() {
		operands = n.Args()
	}
	for i, v := range operands {
		if w.staysScalar(n, i) {
			operands[i] = w.scalarOf(v)
		} else {
			operands[i] = w.vectors(v)[part]
		}
	}
	if n.isConditional && mayTrap(n.Instr) {
		operands[1] = w.here.Select(w.masks.Get(n.Block())[part], operands[1], ir.ConstInt(t, 1), "safe.divisor")
	}
	if n.reduction != nil && n.reduction.op == ir.Select {
		// The scalar loop may overwrite a poison result later, but here that would be in another lane.
		operands[0] = frozen(w.here, operands[0])
	}
	var in *ir.Instr
	switch {
	case n.IsCall():
		in = ir.NewCall(n.Function().Module().Intrinsic(n.Intrinsic(), t), operands...)
	case n.Op().IsCompare():
		in = ir.NewCompare(n.Predicate(), operands[0], operands[1])
	case n.Op() == ir.GetElementPtr:
		in = ir.NewGEP(n.ElemType(), operands[0], operands[1:]...)
	default:
		in = ir.NewInstr(n.Op(), t, operands...)
	}
	in.SetFlags(n.Flags())
	in.CopyMetadata(n.Instr, ir.MDFPMath)
	if n.reduction != nil {
		// A lane's partial result may overflow where the running total did not.
		in.DropFlags(ir.NUW | ir.NSW | ir.Disjoint | ir.SameSign)
	}
	return w.here.Value(in, edit.Suffixed(n.Instr, ".vec"))
}

// advance adds to an integer or a pointer, and may wrap.
func advance(b edit.Builder, v, by ir.Value, name string) ir.Value {
	switch {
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
	if ir.IsOne(step) {
		return iterations
	}
	return b.Binary(ir.Mul, 0, iterations, step, "")
}

// counterAt is the value of an induction after some iterations.
func (w *writer) counterAt(b edit.Builder, n *node, iterations ir.Value, name string) ir.Value {
	x := w.of(n.Instr)
	return advance(b, x.start, times(b, x.step, iterations), name)
}

// partStep is what each lane of an induction grows by from one part to the next.
func (w *writer) partStep(x *widened) ir.Value {
	t := x.step.Type()
	return splat(w.before, times(w.before, x.step, ir.ConstInt(t, int64(w.width))), w.vectorType(t))
}

func (w *writer) writeCounter(n *node, x *widened) {
	first := splat(w.before, x.start, w.vectorType(n.Type()))
	if t := w.vectorType(x.step.Type()); w.width > 1 {
		var numbers []ir.Constant
		for i := range w.width {
			numbers = append(numbers, ir.ConstInt(t.Elem(), int64(i)))
		}
		first = advance(w.before, first, w.before.Binary(ir.Mul, 0, splat(w.before, x.step, t), ir.Aggregate(t, numbers), ""), "induction")
	}
	x.phis, x.partStep = []*ir.Instr{w.carry(first, "vec.ind")}, w.partStep(x)
	x.parts = []ir.Value{x.phis[0]}
	for part := 1; part < w.parts; part++ {
		x.parts = append(x.parts, advance(w.here, x.parts[part-1], x.partStep, "step.add"))
	}
}

func (w *writer) writeReduction(n *node, x *widened) {
	t := w.vectorType(n.Type())
	var first, others ir.Value
	if neutral := n.reduction.neutral(); neutral != nil {
		others = splat(w.before, neutral, t)
		first = insert(w.before, others, x.start, 0, "rdx.start")
	} else {
		others = splat(w.before, n.reduction.untouched(x.start), t)
		first = others
	}
	for range w.parts {
		phi := w.carry(first, "vec.phi")
		x.phis, x.parts, first = append(x.phis, phi), append(x.parts, phi), others
	}
}

// writeRecurrence shifts the lanes of the value that a phi trails by one. The first comes from the turn before.
func (w *writer) writeRecurrence(n *node, x *widened) {
	first := insert(w.before, ir.Poison(w.vectorType(n.Type())), x.start, w.width-1, "vector.recur.init")
	x.phis = []*ir.Instr{w.carry(first, "vector.recur")}
	trailed := append([]ir.Value{x.phis[0]}, w.vectors(n.IncomingFrom(w.latch))...)
	x.parts = w.eachPart(func(part int) ir.Value {
		if w.width == 1 {
			return trailed[part]
		}
		return shuffle(w.here, trailed[part], trailed[part+1], w.width, edit.Suffixed(n.Instr, ".vec"), func(i int) int { return w.width - 1 + i })
	})
}

// closeCycle gives the phis of a value what they are in the next turn.
func (w *writer) closeCycle(n *node) {
	x, last := w.of(n.Instr), w.parts-1
	for part, phi := range x.phis {
		switch n.role {
		case counts:
			phi.AddIncoming(advance(w.here, x.parts[last], x.partStep, "vec.ind.next"), w.block)
		case reduces:
			phi.AddIncoming(w.vectors(n.IncomingFrom(w.latch))[part], w.block)
		case recurs:
			phi.AddIncoming(w.vectors(n.IncomingFrom(w.latch))[last], w.block)
		}
	}
}

func (w *writer) blend(n *node, part int) (merged ir.Value) {
	for v, from := range n.Incoming() {
		if mask := w.edges[[2]*ir.Block{from, n.Block()}]; merged == nil || mask == nil {
			merged = w.vectors(v)[part]
		} else {
			merged = w.here.Select(mask[part], w.vectors(v)[part], merged, "predphi")
		}
	}
	return merged
}

// writeMasks finds the lanes that take each edge out of a block, and adds them to those of its target.
func (w *writer) writeMasks(terminator *node) {
	from := terminator.Block()
	for _, to := range edit.Distinct(slices.Collect(from.Succs())) {
		if to == w.header || !w.loop.Contains(to) {
			continue
		}
		mask := w.masks.Get(from)
		if reached := mask; w.forks(from) {
			mask = w.eachPart(func(part int) ir.Value {
				taken := w.leadsTo(terminator.Instr, to, part)
				if reached == nil {
					return taken
				}
				return w.here.Logical(ir.And, reached[part], taken, "mask")
			})
		}
		w.edges[[2]*ir.Block{from, to}] = mask
		if !w.nodeOf(to.Last()).isConditional {
			continue
		}
		if others, edge := w.masks.Get(to), mask; others != nil {
			mask = w.eachPart(func(part int) ir.Value { return w.here.Binary(ir.Or, 0, others[part], edge[part], "mask") })
		}
		w.masks.Set(to, mask)
	}
}

// leadsTo says in which lanes a branch or a switch would go to a block.
func (w *writer) leadsTo(terminator *ir.Instr, to *ir.Block, part int) ir.Value {
	v, isFirst := w.vectors(terminator.Operand(0))[part], terminator.Succ(0) == to
	if terminator.Op() == ir.Br {
		if isFirst {
			return v
		}
		return w.here.Not(v, "")
	}
	// The default is taken where no case leads elsewhere.
	var matches ir.Value
	for i := range terminator.NumCases() {
		if value, target := terminator.Case(i); (target == to) != isFirst {
			equal := w.here.Compare(ir.EQ, v, w.vectors(value)[part], "")
			if matches != nil {
				equal = w.here.Binary(ir.Or, 0, matches, equal, "")
			}
			matches = equal
		}
	}
	if isFirst {
		return w.here.Not(matches, "")
	}
	return matches
}
