package slp

// This file grows the tree of operands from a seed, prices it, and writes it out as vectors.

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// bundle is the scalars that would be the lanes of one vector.
type bundle struct {
	lanes    []ir.Value
	instrs   []*ir.Instr // the lanes, if one instruction can do them all; otherwise they are put in one by one
	operands []*bundle
	vector   ir.Value // once it is written out
}

type tree struct {
	*vectorizer
	block   *ir.Block
	seeds   []*ir.Instr // these go away; stores among them wait for the whole tree
	bundles []*bundle   // each after its operands
}

// The limits on a tree, which also keep the recursion shallow.
const (
	maxDepth   = 12
	maxBundles = 128
)

func (v *vectorizer) newTree(b *ir.Block, seeds []*ir.Instr) *tree {
	return &tree{vectorizer: v, block: b, seeds: seeds}
}

func (t *tree) grow(lanes []ir.Value, depth int) *bundle {
	for _, known := range t.bundles {
		if slices.Equal(known.lanes, lanes) {
			return known
		}
	}
	n := &bundle{lanes: lanes}
	if depth < maxDepth && len(t.bundles) < maxBundles && !isUniform(lanes) {
		n.instrs = t.asOneInstr(lanes)
	}
	if n.instrs != nil && n.instrs[0].Op() != ir.Load {
		for _, operand := range alignedOperands(n.instrs) {
			n.operands = append(n.operands, t.grow(operand, depth+1))
		}
	}
	t.bundles = append(t.bundles, n)
	return n
}

func isUniform(lanes []ir.Value) bool {
	return !slices.ContainsFunc(lanes, func(v ir.Value) bool { return v != lanes[0] })
}

// hasVectorForm reports whether an instruction does the same to each lane, when it is given vectors.
func hasVectorForm(in *ir.Instr) bool {
	switch op := in.Op(); op {
	case ir.Select, ir.FNeg, ir.ICmp, ir.FCmp:
		return true
	case ir.Call:
		return in.Intrinsic().IsLanewiseInOneType() && !in.HasBundles()
	default:
		return op.IsBinary() || op.IsCast()
	}
}

func numInputs(in *ir.Instr) int {
	if in.IsCall() {
		return in.NumArgs()
	}
	return in.NumOperands()
}

// asOneInstr gives the lanes as instructions if one vector instruction can stand for them, or else nil.
func (t *tree) asOneInstr(lanes []ir.Value) []*ir.Instr {
	instrs := make([]*ir.Instr, len(lanes))
	for i, lane := range lanes {
		in := ir.AsInstr(lane)
		if instrs[i] = in; in == nil || in.Block() != t.block || in.Op() != instrs[0].Op() {
			return nil
		}
		if in.Op() == ir.Load {
			if !in.IsSimple() || !isElement(in.Type()) || i > 0 && !follows(instrs[i-1], in) {
				return nil
			}
		} else if !hasVectorForm(in) || !sameOperation(instrs[0], in) {
			return nil
		}
	}
	mayChange := func(in *ir.Instr, loc alias.Location) bool {
		return t.aa.MayWrite(in, loc) && !slices.Contains(t.seeds, in)
	}
	if instrs[0].Op() == ir.Load && obstacle(instrs, mayChange) != nil {
		return nil
	}
	return instrs
}

// sameOperation compares two instructions of one opcode, and requires operands that can be lanes.
func sameOperation(a, b *ir.Instr) bool {
	if a.Op().IsCompare() && a.Predicate() != b.Predicate() || a.IsCall() && a.Callee() != b.Callee() {
		return false
	}
	for i := range numInputs(a) {
		if t := a.Operand(i).Type(); t != b.Operand(i).Type() || !isElement(t) && !t.IsBool() {
			return false
		}
	}
	return true
}

func operands(instrs []*ir.Instr, i int) []ir.Value {
	values := make([]ir.Value, len(instrs))
	for lane, in := range instrs {
		values[lane] = in.Operand(i)
	}
	return values
}

// alignedOperands gives the lanes of each operand. Where the order of two does not matter, each lane takes the
// order that is more like the lane before.
func alignedOperands(instrs []*ir.Instr) (all [][]ir.Value) {
	for i := range numInputs(instrs[0]) {
		all = append(all, operands(instrs, i))
	}
	if instrs[0].Op().IsCommutative() || instrs[0].Intrinsic() == intrinsic.FMulAdd {
		for x, y, i := all[0], all[1], 1; i < len(instrs); i++ {
			if likeness(x[i-1], y[i])+likeness(y[i-1], x[i]) > likeness(x[i-1], x[i])+likeness(y[i-1], y[i]) {
				x[i], y[i] = y[i], x[i]
			}
		}
	}
	return all
}

// likeness scores how well two values would do as neighbouring lanes.
func likeness(a, b ir.Value) int {
	x, y := ir.AsInstr(a), ir.AsInstr(b)
	switch {
	case a == b, ir.IsConstant(a) && ir.IsConstant(b):
		return 2
	case x == nil || y == nil || x.Op() != y.Op():
		return 0
	case sourceOf(a).array == sourceOf(b).array:
		return 2
	}
	return 1
}

// costs prices the scalars that would go away, and the vectors that would come, leaving out the seeds.
func (t *tree) costs() (scalar, vector int) {
	gone, inserted := map[*ir.Instr]bool{}, map[ir.Value]bool{}
	for _, seed := range t.seeds {
		gone[seed] = true
	}
	for _, n := range t.bundles {
		vector += t.costOf(n)
		for _, lane := range n.lanes {
			inserted[lane] = inserted[lane] || n.instrs == nil
		}
	}
	for _, n := range slices.Backward(t.bundles) {
		for _, in := range n.instrs {
			if gone[in] || inserted[in] || !onlyUsedBy(in, gone) {
				continue
			}
			if gone[in] = true; in.Op() == ir.Load {
				scalar += cost.Basic
			} else {
				scalar += t.unit.Throughput(in, 1)
			}
		}
	}
	return scalar, vector
}

func onlyUsedBy(in *ir.Instr, users map[*ir.Instr]bool) bool {
	for user := range in.Users() {
		if !users[user] {
			return false
		}
	}
	return true
}

func (t *tree) costOf(n *bundle) (total int) {
	switch {
	case n.instrs == nil:
		for _, lane := range n.lanes {
			if !ir.IsConstant(lane) {
				total += cost.Basic
			}
		}
		if isUniform(n.lanes) {
			return min(total, 2*cost.Basic)
		}
		return total
	case n.instrs[0].Op() == ir.Load:
		return t.unit.Registers(n.lanes[0].Type(), len(n.lanes))
	case n.instrs[0].Op().IsShift() && !isUniform(n.operands[1].lanes), n.instrs[0].Op().IsIntDivRem() && !isUniform(n.operands[1].lanes):
		return len(n.lanes) * (t.unit.Throughput(n.instrs[0], 1) + cost.Basic) // few units have these
	}
	return t.unit.Throughput(n.instrs[0], len(n.lanes))
}

// emit writes out a bundle and its operands. Only loads go anywhere but to the builder.
func (n *bundle) emit(b edit.Builder) ir.Value {
	if n.vector != nil {
		return n.vector
	}
	t := ir.VectorOf(len(n.lanes), n.lanes[0].Type(), false)
	switch {
	case n.instrs == nil:
		n.vector = gather(n.lanes, t, b)
	case n.instrs[0].Op() == ir.Load:
		load := edit.Before(lastOf(n.instrs)).Add(ir.NewLoad(t, n.instrs[0].Address(), n.instrs[0].Align()), "")
		commonTags(n.instrs).Attach(load)
		n.vector = load
	default:
		var inputs []ir.Value
		for _, operand := range n.operands {
			inputs = append(inputs, operand.emit(b))
		}
		wide := widen(n.instrs[0], t, inputs)
		flags := ir.OptionalFlags
		for _, in := range n.instrs {
			flags &= in.Flags()
		}
		n.vector = b.Value(wide.AddFlags(flags), "")
	}
	return n.vector
}

func widen(in *ir.Instr, t *ir.Type, inputs []ir.Value) *ir.Instr {
	switch {
	case in.IsCall():
		return ir.NewCall(in.Function().Module().Intrinsic(in.Intrinsic(), t), inputs...)
	case in.Op().IsCompare():
		return ir.NewCompare(in.Predicate(), inputs[0], inputs[1])
	}
	return ir.NewInstr(in.Op(), t, inputs...)
}

// gather makes a vector of scalars that have nothing in common.
func gather(lanes []ir.Value, t *ir.Type, b edit.Builder) ir.Value {
	index := func(i int) ir.Value { return ir.ConstInt(t.Context().Int(32), int64(i)) }
	if isUniform(lanes) {
		first := b.Value(ir.NewInsertElement(ir.Poison(t), lanes[0], index(0)), "")
		return b.Value(ir.NewShuffle(first, ir.Poison(t), make([]int, len(lanes))), "")
	}
	constants := make([]ir.Constant, len(lanes))
	for i, lane := range lanes {
		if constants[i] = ir.Poison(t.Elem()); ir.IsConstant(lane) {
			constants[i] = lane.(ir.Constant)
		}
	}
	var vector ir.Value = ir.Aggregate(t, constants)
	for i, lane := range lanes {
		if !ir.IsConstant(lane) {
			vector = b.Add(ir.NewInsertElement(vector, lane, index(i)), "")
		}
	}
	return vector
}
