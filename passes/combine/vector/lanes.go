package vector

// The folds that trade work on single lanes for work on vectors, or the other way round.

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// laneAt reads the index of an insertelement or an extractelement, if that is a constant within a fixed vector.
func laneAt(in *ir.Instr) (index int, ok bool) {
	t := in.Operand(0).Type()
	index = cost.LaneOf(in.Operand(in.NumOperands() - 1))
	return index, t.IsFixedVector() && index >= 0 && uint64(index) < t.Len()
}

// asExtract recognizes an extractelement of a known lane.
func asExtract(v ir.Value) (*ir.Instr, lane) {
	if in := ir.AsOp(v, ir.ExtractElement); in != nil {
		if index, ok := laneAt(in); ok {
			return in, lane{in.Operand(0), index}
		}
	}
	return nil, lane{}
}

// moved is a vector of some length with one lane in another place, and poison elsewhere.
func (l lane) moved(to, length int) selection {
	s := make(selection, length)
	s[to] = l
	return s
}

func extract(b edit.Builder, vector ir.Value, index int) ir.Value {
	return b.Value(ir.NewExtractElement(vector, ir.ConstInt(vector.Type().Context().Int(64), int64(index))), "")
}

// cheaperLane picks which of two lanes to extract a result from: the cheaper, or the one that it will be
// inserted into, or the lower.
func (c *combiner) cheaperLane(x, y lane, result *ir.Instr) int {
	first, second := c.prices.Extract(x.vector.Type(), x.index), c.prices.Extract(y.vector.Type(), y.index)
	switch {
	case first < second:
		return x.index
	case second < first:
		return y.index
	}
	if result.HasOneUse() && result.FirstUse().Instr().Op() == ir.InsertElement {
		if index, _ := laneAt(result.FirstUse().Instr()); index == x.index || index == y.index {
			return index
		}
	}
	return min(x.index, y.index)
}

// operateBeforeExtracting turns op(x[i], y[j]) into op(x, y)[i], with a shuffle if i and j differ.
func (c *combiner) operateBeforeExtracting(in *ir.Instr) bool {
	if !(in.Op().IsBinary() || in.Op().IsCompare()) || in.Op().IsIntDivRem() {
		return false
	}
	first, x := asExtract(in.Operand(0))
	second, y := asExtract(in.Operand(1))
	if first == nil || second == nil || x.vector.Type() != y.vector.Type() || ir.IsConstant(x.vector) || ir.IsConstant(y.vector) {
		return false
	}
	index, length := c.cheaperLane(x, y, in), lengthOf(x.vector)
	before := c.priceOn(in, 0) + c.saved(in, first, second)
	after := c.priceOn(in, length) + c.prices.Extract(x.vector.Type(), index)
	for _, l := range []lane{x, y} {
		after += c.prices.ShuffleBy(l.moved(index, length).mask([]ir.Value{l.vector}), l.vector.Type())
	}
	if after > before {
		return false
	}
	c.cx.Did(in, "%v is computed in a vector and then extracted: that costs %d, not %d", in, after, before)
	b, position := edit.Before(in), second.Operand(1)
	if index == x.index {
		position = first.Operand(1)
	}
	both := redo(b, in, in.Flags(), x.moved(index, length).build(b), y.moved(index, length).build(b))
	c.replace(in, b.Value(ir.NewExtractElement(both, position), ""))
	return true
}

// compareBeforeExtracting does both comparisons of (x[i] < a) & (x[j] < b) at once.
func (c *combiner) compareBeforeExtracting(in *ir.Instr) bool {
	if !in.Op().IsBitwise() || !in.Type().IsBool() {
		return false
	}
	var compares [2]*ir.Instr
	var lanes [2]lane
	before := c.priceOn(in, 0)
	for i := range compares {
		compare := ir.AsInstr(in.Operand(i))
		if compare == nil || !compare.Op().IsCompare() || !compare.HasOneUse() || !ir.IsConstant(compare.Operand(1)) {
			return false
		}
		extracted, l := asExtract(compare.Operand(0))
		compares[i], lanes[i] = compare, l
		before += c.priceOn(compare, 0) + c.saved(compare, extracted)
	}
	x := lanes[0].vector
	if x == nil || lanes[1].vector != x || lanes[0] == lanes[1] || compares[0].Predicate() != compares[1].Predicate() {
		return false
	}
	index, length, conditions := c.cheaperLane(lanes[0], lanes[1], in), lengthOf(x), ir.CompareType(x.Type())
	after := c.priceOn(compares[0], length) + c.prices.Shuffle(cost.Permute, conditions) + c.priceOn(in, length) + c.prices.Extract(conditions, index)
	if after > before {
		return false
	}
	c.cx.Did(in, "the comparisons that %v joins are made in one vector: that costs %d, not %d", in, after, before)
	bounds := slices.Repeat([]ir.Constant{ir.Poison(x.Type().Elem())}, length)
	for i, l := range lanes {
		bounds[l.index] = compares[i].Operand(1).(ir.Constant)
	}
	b := edit.Before(in)
	both := redo(b, compares[0], 0, x, ir.Aggregate(x.Type(), bounds))
	aligned := func(l lane) ir.Value { return lane{both, l.index}.moved(index, length).build(b) }
	c.replace(in, extract(b, redo(b, in, 0, aligned(lanes[0]), aligned(lanes[1])), index))
	return true
}

// insertByShuffle turns the insertion of a lane of another vector into a shuffle.
func (c *combiner) insertByShuffle(in *ir.Instr) bool {
	if in.Op() != ir.InsertElement {
		return false
	}
	extracted, from := asExtract(in.Operand(1))
	index, ok := laneAt(in)
	if !ok || extracted == nil {
		return false
	}
	base, length := in.Operand(0), lengthOf(in)
	before, after := c.prices.Of(in)+c.saved(in, extracted), 0
	// A vector of another length is first brought to this one.
	var resized selection
	if lengthOf(from.vector) != length {
		resized = from.moved(from.index%length, length)
		after, from.index = c.priceOf(resized), from.index%length
	}
	mask := slices.Repeat([]int{-1}, length)
	mask[index] = from.index
	if !ir.IsPoison(base) {
		for i := range mask {
			mask[i] = i
		}
		mask[index] = length + from.index
	}
	if after += c.prices.ShuffleBy(mask, in.Type()); after > before {
		return false
	}
	c.cx.Did(in, "%v moves a lane from one vector to another, as a shuffle does: that costs %d, not %d", in, after, before)
	b, donor := edit.Before(in), from.vector
	if resized != nil {
		donor = resized.build(b)
	}
	if ir.IsPoison(base) {
		base, donor = donor, base
	}
	c.replace(in, b.Value(ir.NewShuffle(base, donor, mask), ""))
	return true
}

// scalarizeOperation computes op(insert(C, x, i), insert(D, y, i)) as insert(op(C, D), op(x, y), i).
func (c *combiner) scalarizeOperation(in *ir.Instr) bool {
	if numInputs(in) == 0 || in.Op().IsCast() || in.Op() == ir.Select || steersSelect(in) {
		return false
	}
	var inserts []*ir.Instr
	bases := slices.Clone(in.OperandValues()[:numInputs(in)])
	for i, v := range bases {
		if insert := ir.AsOp(v, ir.InsertElement); insert != nil {
			inserts, bases[i] = append(inserts, insert), insert.Operand(0)
		}
		if base := ir.AsConst(bases[i]); base == nil || base.Op() != ir.NoOp {
			return false
		}
	}
	// Where the scalar goes, the constant divisor may hold anything.
	if len(inserts) == 0 || (in.Op().IsIntDivRem() && !ir.IsConstant(in.Operand(1))) {
		return false
	}
	index, ok := laneAt(inserts[0])
	isElsewhere := func(insert *ir.Instr) bool { return cost.LaneOf(insert.Operand(2)) != index }
	// A load can insert as it reads, which no price shows.
	isOneLoad := len(inserts) == 1 && ir.AsOp(inserts[0].Operand(1), ir.Load) != nil
	if !ok || isOneLoad || slices.ContainsFunc(inserts, isElsewhere) {
		return false
	}
	before, after := c.priceOn(in, lengthOf(in))+c.saved(in, inserts...), c.priceOn(in, 0)+c.prices.Insert(in.Type(), index)
	if after > before {
		return false
	}
	c.cx.Did(in, "only one lane of %v is not constant, so that is computed as a scalar: it costs %d, not %d", in, after, before)
	b := edit.Before(in)
	var scalars []ir.Value
	for _, v := range in.OperandValues()[:len(bases)] {
		if insert := ir.AsOp(v, ir.InsertElement); insert != nil {
			scalars = append(scalars, insert.Operand(1))
		} else {
			scalars = append(scalars, extract(b, v, index))
		}
	}
	scalar := redo(b, in, in.Flags(), scalars...)
	position := ir.ConstInt(in.Type().Context().Int(64), int64(index))
	c.replace(in, b.Value(ir.NewInsertElement(redo(b, in, 0, bases...), scalar, position), ""))
	return true
}

// steersSelect reports whether a comparison is the condition of a select, which wants it as a vector.
func steersSelect(in *ir.Instr) bool {
	for user := range in.Users() {
		if in.Op().IsCompare() && user.Op() == ir.Select && user.Operand(0) == ir.Value(in) {
			return true
		}
	}
	return false
}

// reducers gives the operation that a reduction of integers repeats.
var reducers = map[intrinsic.ID]ir.Opcode{
	intrinsic.VectorReduceAdd: ir.Add, intrinsic.VectorReduceMul: ir.Mul,
	intrinsic.VectorReduceAnd: ir.And, intrinsic.VectorReduceOr: ir.Or, intrinsic.VectorReduceXor: ir.Xor,
}

// mergeReductions turns reduce(x) + reduce(y) into reduce(x + y).
func (c *combiner) mergeReductions(in *ir.Instr) bool {
	if !in.Op().IsBinary() {
		return false
	}
	x, y := ir.AsOp(in.Operand(0), ir.Call), ir.AsOp(in.Operand(1), ir.Call)
	if x == nil || y == nil || x.Callee() != y.Callee() || !x.HasOneUse() || !y.HasOneUse() {
		return false
	}
	op := reducers[x.Intrinsic()]
	if (in.Op() != op && (in.Op() != ir.Sub || op != ir.Add)) || !x.Operand(0).Type().IsFixedVector() {
		return false
	}
	before, after := c.prices.Of(y)+c.priceOn(in, 0), c.priceOn(in, lengthOf(x.Operand(0)))
	if after >= before {
		return false
	}
	c.cx.Did(in, "the two reductions that %v joins become one: that costs %d, not %d", in, after, before)
	b := edit.Before(in)
	c.replace(in, b.Add(ir.NewCall(x.CalledFunction(), redo(b, in, 0, x.Operand(0), y.Operand(0))), ""))
	return true
}
