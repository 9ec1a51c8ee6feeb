package vectorize

// A reduction folds one value from each iteration into a result, by an operation whose order does not matter.
// If nothing looks at the result on the way, each lane can keep its own, and they are combined at the end.

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// operation is how a reduction folds: by an opcode, by an intrinsic, or by a select that may overwrite
// the result with one fixed value, or with a counter. The counter's last value is also its greatest, or its least.
type operation struct {
	op      ir.Opcode
	pair    intrinsic.ID // folds two values
	across  intrinsic.ID // folds the lanes of a vector
	instead ir.Value     // the fixed value, or the counter
	needs   ir.Flags     // without which the order matters
}

const ignoresOddFloats = ir.NoNaNs | ir.NoSignedZeros

var operations = []operation{
	{op: ir.Add, across: intrinsic.VectorReduceAdd},
	{op: ir.Mul, across: intrinsic.VectorReduceMul},
	{op: ir.And, across: intrinsic.VectorReduceAnd},
	{op: ir.Or, across: intrinsic.VectorReduceOr},
	{op: ir.Xor, across: intrinsic.VectorReduceXor},
	{op: ir.FAdd, across: intrinsic.VectorReduceFAdd, needs: ir.Reassoc},
	{op: ir.FMul, across: intrinsic.VectorReduceFMul, needs: ir.Reassoc},
	{op: ir.Call, pair: intrinsic.SMin, across: intrinsic.VectorReduceSMin},
	{op: ir.Call, pair: intrinsic.SMax, across: intrinsic.VectorReduceSMax},
	{op: ir.Call, pair: intrinsic.UMin, across: intrinsic.VectorReduceUMin},
	{op: ir.Call, pair: intrinsic.UMax, across: intrinsic.VectorReduceUMax},
	{op: ir.Call, pair: intrinsic.MinNum, across: intrinsic.VectorReduceFMin, needs: ignoresOddFloats},
	{op: ir.Call, pair: intrinsic.MaxNum, across: intrinsic.VectorReduceFMax, needs: ignoresOddFloats},
	{op: ir.Call, pair: intrinsic.Minimum, across: intrinsic.VectorReduceFMinimum},
	{op: ir.Call, pair: intrinsic.Maximum, across: intrinsic.VectorReduceFMaximum},
}

type reduction struct {
	operation
	phi     *node
	members []*node     // the phi, and all that is computed from it
	folds   []*ir.Instr // the members that do the operation
	flags   ir.Flags    // the fast-math flags that all folds have
	// isOrdered is set for a sum of floats that may not be reordered. It stays a scalar, to which the lanes are added one by one.
	isOrdered bool
	partialSum
}

// findReduction returns nil unless all that the loop computes from a phi is steps of one reduction.
func (c *candidate) findReduction(phi *node) *reduction {
	r := &reduction{phi: phi, members: []*node{phi}}
	var set ir.InstrSet
	set.Add(phi.Instr)
	for i := 0; i < len(r.members); i++ {
		for user := range r.members[i].Users() {
			if n := c.nodeOf(user); n != nil && set.Add(user) {
				r.members = append(r.members, n)
			}
		}
	}
	isMember := func(v ir.Value) bool { return ir.AsInstr(v) != nil && set.Has(ir.AsInstr(v)) }
	isOther := func(v ir.Value) bool { return !isMember(v) }
	result := phi.IncomingFrom(c.latch)
	for _, n := range r.members[1:] {
		switch operands := n.OperandValues(); {
		case n.Op() == ir.Phi && n.Block() != c.header && !slices.ContainsFunc(operands, isOther):
		case n.Op() == ir.Select && isOther(operands[0]) && isMember(operands[1]) && isMember(operands[2]):
		case n.Op().IsCompare() && n.HasOneUse() && isMinMaxSelect(n.FirstUse().Instr(), n.Instr):
		case n.Op() == ir.Store && operands[0] == result && !n.isConditional && c.isKnownBefore(c.scev.Of(n.Address())):
			// Only the last of these stores matters, if nothing else in the loop touches the address.
		default:
			how, ok := c.foldOf(n.Instr, isMember)
			if !ok || r.folds != nil && how != r.operation {
				return nil
			}
			r.operation, r.folds = how, append(r.folds, n.Instr)
		}
	}
	if r.folds == nil || !isMember(result) {
		return nil
	}
	return r
}

// foldOf says by which operation an instruction folds something new into a member of a reduction.
func (c *candidate) foldOf(in *ir.Instr, isMember func(ir.Value) bool) (operation, bool) {
	op, id, operands := in.Op(), in.Intrinsic(), in.OperandValues()
	var carrier ir.Value // the operand that must be the member, where it matters
	switch {
	case op == ir.Sub:
		op, carrier = ir.Add, operands[0]
	case op == ir.FSub:
		op, carrier = ir.FAdd, operands[0]
	case id == intrinsic.FMulAdd:
		op, id, carrier = ir.FAdd, intrinsic.None, operands[2]
	case op == ir.Select && isMinMaxSelect(in, operands[0]):
		op, id, operands = ir.Call, selectedBy(in), operands[1:]
	case op == ir.Select:
		instead := operands[1]
		if isMember(instead) {
			instead = operands[2]
		}
		if !in.Type().IsInt() || isMember(operands[0]) {
			return operation{}, false
		} else if c.loop.IsInvariant(instead) {
			return operation{op: ir.Select, instead: instead}, true
		}
		return c.lastPicked(instead)
	}
	carried := slices.DeleteFunc(operands, func(v ir.Value) bool { return !isMember(v) })
	i := slices.IndexFunc(operations, func(o operation) bool { return o.op == op && o.pair == id })
	if i < 0 || len(carried) != 1 || carrier != nil && carried[0] != carrier {
		return operation{}, false
	}
	return operations[i], true
}

// lastPicked is the operation that finds the last value that a select took from a counter. The counter must
// move one way, and spare the value at the far end behind it, which stands for "never".
func (c *candidate) lastPicked(counter ir.Value) (operation, bool) {
	phi := ir.AsInstr(counter)
	if phi.Op() == ir.Trunc {
		phi = ir.AsInstr(phi.Operand(0))
	}
	e := c.scev.Of(counter)
	if phi == nil || phi.Op() != ir.Phi || phi.Block() != c.header || c.stepOf(phi) == nil || !e.IsAffineIn(c.loop) {
		return operation{}, false
	}
	// A step of 1 cannot wrap without passing both ends.
	switch values := c.scev.SignedRange(e); {
	case e.Step().Is(1) && !values.Contains(apint.SignedMin(e.Width())):
		return operation{op: ir.Select, pair: intrinsic.SMax, across: intrinsic.VectorReduceSMax, instead: counter}, true
	case e.Step().Is(-1) && !values.Contains(apint.SignedMax(e.Width())):
		return operation{op: ir.Select, pair: intrinsic.SMin, across: intrinsic.VectorReduceSMin, instead: counter}, true
	}
	return operation{}, false
}

// isMinMaxSelect reports whether a select picks the lesser or the greater of what a test compares.
func isMinMaxSelect(in *ir.Instr, test ir.Value) bool {
	return in.Op() == ir.Select && in.Operand(0) == test && selectedBy(in) != intrinsic.None
}

// selectedBy is the intrinsic that does what "x < y ? x : y", or the like, does.
func selectedBy(sel *ir.Instr) intrinsic.ID {
	test := ir.AsInstr(sel.Operand(0))
	if test == nil || !test.Op().IsCompare() || sel.Type().IsPointer() {
		return intrinsic.None
	}
	p := test.Predicate()
	if test.Operand(0) == sel.Operand(2) && test.Operand(1) == sel.Operand(1) {
		p = p.Swapped()
	} else if test.Operand(0) != sel.Operand(1) || test.Operand(1) != sel.Operand(2) {
		return intrinsic.None
	}
	switch p {
	case ir.FOLT, ir.FOLE, ir.FULT, ir.FULE:
		return intrinsic.MinNum
	case ir.FOGT, ir.FOGE, ir.FUGT, ir.FUGE:
		return intrinsic.MaxNum
	}
	if test.Op() == ir.ICmp {
		for _, o := range operations {
			if prefers, ok := facts.MinMaxPredicate(o.pair); ok && prefers == p.Strict() {
				return o.pair
			}
		}
	}
	return intrinsic.None
}

// adopt accepts a reduction, if its flags let it be reordered.
func (c *candidate) adopt(r *reduction) *refusal {
	r.flags = ir.FastMath
	for _, in := range r.folds {
		flags := in.Flags()
		if in.Op() == ir.Select && r.op == ir.Call {
			// A select's own nnan says nothing of the value that it does not pick.
			flags = flags&^ir.NoNaNs | ir.AsInstr(in.Operand(0)).Flags()&ir.NoNaNs
		}
		r.flags &= flags
		r.isOrdered = !r.flags.Has(r.needs) && c.canKeepOrder(r)
		if !r.flags.Has(r.needs) && !r.isOrdered {
			return blame(in, "lanes would change the order in which %v combines floats, and with it the result; "+
				"that needs the fast-math flags%v, as from -ffast-math", in, string(r.needs.Append(nil)))
		}
	}
	r.phi.role, r.partialSum = reduces, c.findPartialSum(r)
	for _, n := range r.members {
		n.reduction = r
		// The lanes give only the final result, so any other value that is wanted afterwards must be a scalar one.
		c.keepsLast = c.keepsLast || n.Instr != r.phi.IncomingFrom(c.latch) && c.isUsedAfter(n.Instr)
	}
	return nil
}

// canKeepOrder reports whether a reduction is one addition in every iteration, on a target where that is worth vectorizing.
func (c *candidate) canKeepOrder(r *reduction) bool {
	fold := r.folds[0]
	isAddition := fold.Op() == ir.FAdd || fold.Intrinsic() == intrinsic.FMulAdd
	return c.model.ReducesInOrder() && isAddition && r.isOneFold()
}

// isOneFold reports whether every iteration folds in exactly one value.
func (r *reduction) isOneFold() bool {
	return !slices.ContainsFunc(r.members[1:], func(n *node) bool { return n.Instr != r.folds[0] && n.Op() != ir.Store })
}

// neutral is the value that lanes start from, apart from the one that takes the real start. It is nil
// where folding the start in many times does no harm.
func (r *reduction) neutral() ir.Value {
	switch t := r.phi.Type(); r.op {
	case ir.Add, ir.Xor, ir.Or:
		return ir.Zero(t)
	case ir.Mul:
		return ir.ConstInt(t, 1)
	case ir.And:
		return ir.AllOnes(t)
	case ir.FAdd:
		return edit.Builder{}.Value(ir.NewUnary(ir.FNeg, ir.Zero(t)), "")
	case ir.FMul:
		return edit.Builder{}.Cast(ir.UIToFP, t.Context().Bool(true), t, "")
	}
	return nil
}

// untouched is what all lanes start from, where there is no neutral value.
func (r *reduction) untouched(start ir.Value) ir.Value {
	switch t := start.Type(); {
	case r.op == ir.Select && r.pair == intrinsic.SMax:
		return ir.ConstAP(t, apint.SignedMin(t.Bits()))
	case r.op == ir.Select && r.pair == intrinsic.SMin:
		return ir.ConstAP(t, apint.SignedMax(t.Bits()))
	}
	return start
}

// combine folds the lanes of all parts into one value.
func (r *reduction) combine(b edit.Builder, parts []ir.Value, start ir.Value) ir.Value {
	if r.isOrdered {
		return parts[len(parts)-1]
	} else if r.op != ir.Select {
		return r.operation.combine(b, parts, r.neutral(), r.flags)
	} else if r.pair != intrinsic.None {
		last := r.operation.combine(b, parts, nil, 0)
		return b.Select(b.Compare(ir.NE, last, r.untouched(start), "rdx.changed"), last, start, "rdx.select")
	}
	var changed []ir.Value
	for _, part := range parts {
		changed = append(changed, b.Compare(ir.NE, part, splat(b, start, part.Type()), "rdx.changed"))
	}
	anyChanged := operation{op: ir.Or, across: intrinsic.VectorReduceOr}.combine(b, changed, nil, 0)
	return b.Select(anyChanged, r.instead, start, "rdx.select")
}

func (o operation) combine(b edit.Builder, parts []ir.Value, neutral ir.Value, flags ir.Flags) ir.Value {
	v, types := parts[0], []*ir.Type{parts[0].Type()}
	if !v.Type().Scalar().IsFloat() {
		flags = 0
	}
	for _, part := range parts[1:] {
		if o.pair != intrinsic.None {
			v = b.Intrinsic(o.pair, types, []ir.Value{v, part}, "rdx.minmax").AddFlags(flags)
		} else {
			v = b.Binary(o.op, flags, part, v, "bin.rdx")
		}
	}
	switch {
	case !v.Type().IsVector():
		return v
	case o.op == ir.FAdd, o.op == ir.FMul:
		return b.Intrinsic(o.across, types, []ir.Value{neutral, v}, "rdx").AddFlags(flags)
	}
	return b.Intrinsic(o.across, types, []ir.Value{v}, "rdx").AddFlags(flags)
}
