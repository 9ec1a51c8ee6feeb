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
	switch {
	case n.role == counts, n.role == reduces: // they are at the top already
	case w.goesWithSum(n):
	case n.role == uniform:
		w.writeUniform(n)
	case n.role == recurs:
		w.writeRecurrence(n)
	case n.role == blends:
		w.writeParts(n, func(part int) ir.Value { return w.blend(n, part) })
	case n.role == branches:
		w.writeMasks(n)
	case n.role == accesses:
		w.writeAccess(n.access)
	case n.IsLifetimeMarker():
		w.copyLane(n, 0, w.lane)
	case n.reduction != nil && n.reduction.isOrdered:
		w.writeOrderedSum(n)
	case w.isPartial(n.reduction, w.width):
		w.writePartialSum(n)
	case n.isScalar:
		w.writeLanes(n, func(lane int) ir.Value { return w.copyLane(n, lane, w.lane) })
	default:
		w.writeParts(n, func(part int) ir.Value { return w.widen(n, part) })
	}
}

// writeUniform computes a value once in a turn, or before the loop.
func (w *writer) writeUniform(n *node) {
	x, inside := w.of(n.Instr), w.here
	isHoisted := w.isHoisted(n)
	if isHoisted {
		w.here = w.setup.hoisted
	}
	if n.Op() == ir.Load {
		x.scalar = w.scalarAccess(n.access, nil, w.lane(n.Address(), 0))
	} else {
		x.scalar = w.copyLane(n, 0, w.lane)
	}
	if n.wantsVector {
		w.splats[x.scalar] = splat(w.here, x.scalar, w.vectorType(n.Type()))
	}
	w.here = inside
}

func (w *writer) copyLane(n *node, lane int, operand func(ir.Value, int) ir.Value) ir.Value {
	clone := n.Clone()
	for i, v := range n.Operands() {
		clone.SetOperand(i, operand(v, lane))
	}
	if n.isConditional {
		clone.DropUBPromises()
	}
	return w.here.Value(n.withSafeFlags(clone), "")
}

// withSafeFlags takes from a copy of an instruction the promises that the vector loop does not keep.
func (n *node) withSafeFlags(in *ir.Instr) *ir.Instr {
	switch {
	case n.losesFlags && in.Op() == ir.Or && in.Has(ir.Disjoint):
		sum := ir.NewBinary(ir.Add, in.Operand(0), in.Operand(1)) // which is what its address was taken for
		in.Erase()
		return sum
	case n.losesFlags:
		in.SetFlags(0)
	case n.reduction != nil: // a lane's partial result may overflow where the running total did not
		in.DropFlags(ir.NUW | ir.NSW | ir.Disjoint | ir.SameSign)
	}
	return in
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
		operands[1] = w.here.Select(w.maskOf(n.Block())[part], operands[1], ir.ConstInt(t, 1), "safe.divisor")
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
	if n.IsCall() {
		in.SetFlags(n.Flags() & ir.FastMath)
	}
	in.CopyMetadata(n.Instr, ir.MDFPMath)
	return w.here.Value(n.withSafeFlags(in), "")
}

func (w *writer) blend(n *node, part int) (merged ir.Value) {
	var sources []*ir.Block
	for _, from := range n.Incoming() {
		sources = append(sources, from)
	}
	// The first source needs no mask, so it had better be one whose mask is a negation.
	if mask := w.edges[[2]*ir.Block{sources[len(sources)-1], n.Block()}]; len(sources) == 2 && mask != nil && ir.AsOp(mask[0], ir.Xor) != nil {
		slices.Reverse(sources)
	}
	for _, from := range sources {
		v := n.IncomingFrom(from)
		if mask := w.edges[[2]*ir.Block{from, n.Block()}]; merged == nil || mask == nil {
			merged = w.vectors(v)[part]
		} else {
			merged = w.here.Select(mask[part], w.vectors(v)[part], merged, "predphi")
		}
	}
	return merged
}

// maskOf is the lanes that run a block, or nil for all.
func (w *writer) maskOf(b *ir.Block) []ir.Value {
	if mask := w.masks.Get(b); mask != nil {
		return mask
	}
	return w.active
}

// writeMasks finds the lanes that take each edge out of a block, and adds them to those of its target.
func (w *writer) writeMasks(terminator *node) {
	from := terminator.Block()
	for _, to := range edit.Distinct(slices.Collect(from.Succs())) {
		if to == w.header || !w.loop.Contains(to) {
			continue
		}
		mask := w.maskOf(from)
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
		if w.isAlwaysRun(to) {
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
