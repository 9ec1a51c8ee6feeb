// Moves shuffles and reversals past operations that treat all lanes alike, and simplifies reductions.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

func lanewisePeepholes() []peephole {
	binary := ops(ir.Add, ir.Sub, ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.Shl, ir.LShr, ir.AShr, ir.And, ir.Or, ir.Xor,
		ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem)
	lanewise := slices.Concat(binary, ops(ir.ICmp, ir.FCmp, ir.Call))
	reductions := ids(intrinsic.VectorReduceAdd, intrinsic.VectorReduceMul, intrinsic.VectorReduceAnd, intrinsic.VectorReduceOr,
		intrinsic.VectorReduceXor, intrinsic.VectorReduceUMin, intrinsic.VectorReduceUMax, intrinsic.VectorReduceSMin, intrinsic.VectorReduceSMax)
	return []peephole{
		{name: "shuffle-last", sentence: "Both operands are shuffled alike, so one shuffle of the result is enough.",
			on: slices.Concat(lanewise, ops(ir.FNeg, ir.SIToFP, ir.UIToFP, ir.FPToSI, ir.FPToUI)), apply: (*combiner).shuffleLast},
		{name: "reverse-last", sentence: "The operands are reversed, so one reversal of the result is enough.",
			on: slices.Concat(lanewise, ops(ir.Select, ir.FNeg)), stage: beforeRules, apply: (*combiner).reverseLast},
		{name: "operation-on-halves", sentence: "Both operands are put together alike, so the operation can work on their sources.",
			on: binary, apply: (*combiner).operationOnHalves},
		{name: "select-as-blend", sentence: "A constant condition chooses lanes as a shuffle does.",
			on: ops(ir.Select), stage: beforeRules, apply: (*combiner).selectAsBlend},
		{name: "subvector-as-shuffle", sentence: "With fixed lengths, a shuffle moves these lanes.",
			calls: ids(intrinsic.VectorExtract, intrinsic.VectorInsert, intrinsic.VectorReverse), apply: (*combiner).subvectorAsShuffle},
		{name: "reduce-in-any-order", sentence: "The order of the lanes makes no difference to this reduction.",
			calls: slices.Concat(reductions, ids(intrinsic.VectorReduceFAdd, intrinsic.VectorReduceFMul, intrinsic.VectorReduceFMin, intrinsic.VectorReduceFMax)),
			apply: (*combiner).reduceInAnyOrder},
		{name: "reduce-bits", sentence: "Each lane holds one bit, so the vector can be read as an integer.",
			calls: reductions, apply: (*combiner).reduceBits},
	}
}

// lanewiseOperands lists the operands of a vector instruction that treats all lanes alike, or is nil.
func lanewiseOperands(in *ir.Instr) []ir.Value {
	switch {
	case !in.Type().IsVector():
		return nil
	case in.Op() != ir.Call:
		return in.OperandValues()
	case in.Intrinsic().IsLanewise() && !in.HasBundles():
		return in.Args()
	}
	return nil
}

// lanewiseLike adds an instruction like an old one, on vectors of any length.
func (c *combiner) lanewiseLike(old *ir.Instr, operands []ir.Value) *ir.Instr {
	reshaped := func(t *ir.Type) *ir.Type { return operands[0].Type().WithScalar(t.Scalar()) }
	var fresh *ir.Instr
	switch op := old.Op(); {
	case op == ir.Call:
		overloads, _, _ := ir.MatchIntrinsic(old.Intrinsic().Spec(), old.ElemType())
		for i, t := range overloads {
			if t.IsVector() {
				overloads[i] = reshaped(t)
			}
		}
		fresh = ir.NewCall(c.f.Module().Intrinsic(old.Intrinsic(), overloads...), operands...)
	case op == ir.Select:
		fresh = ir.NewSelect(operands[0], operands[1], operands[2])
	case op == ir.FNeg:
		fresh = ir.NewUnary(op, operands[0])
	case op.IsCast():
		fresh = ir.NewCast(op, operands[0], reshaped(old.Type()))
	default:
		fresh = operationLike(old, operands[0], operands[1])
	}
	return c.b.Add(fresh.AddFlags(old.Flags()&^ir.Tail), "")
}

func (c *combiner) shuffleLast(in *ir.Instr) ir.Value {
	operands := lanewiseOperands(in)
	first := slices.IndexFunc(operands, func(v ir.Value) bool { return asUnaryShuffle(v) != nil })
	if first < 0 || !c.q.SafeToSpeculate(in) {
		return nil
	}
	model, frees := asUnaryShuffle(operands[first]), false
	source, mask := model.Operand(0).Type(), model.Indices()
	if in.Op().IsCast() && (widthOf(in) != widthOf(model) || source != model.Type() || source.IsScalable()) {
		return nil
	}
	for i, operand := range operands {
		switch shuffle := asUnaryShuffle(operand); {
		case !operand.Type().IsVector():
		case shuffle != nil && shuffle.Operand(0).Type().Len() == source.Len() && slices.Equal(shuffle.Indices(), mask):
			operands[i], frees = shuffle.Operand(0), frees || hasOneUser(shuffle)
		case isImmediate(operand):
			k := unshuffled(in, ir.AsConst(operand), model, i)
			if k == nil {
				return nil
			}
			operands[i] = k
		default:
			return nil
		}
	}
	if !frees || (in.Op().IsIntDivRem() && !isImmediate(operands[1])) {
		return nil
	}
	return unaryShuffle(c.lanewiseLike(in, operands), mask)
}

// unshuffled is a constant that a shuffle turns into k, as an operand of an instruction, or nil.
func unshuffled(in *ir.Instr, k *ir.Const, shuffle *ir.Instr, operand int) ir.Value {
	t, mask := shuffle.Operand(0).Type().WithScalar(k.Type().Scalar()), shuffle.Indices()
	if t.IsScalable() || in.Op().IsCompare() {
		repeated := splatOf(withoutPoison(k))
		if repeated == nil || !follows(mask, func(_, from int) bool { return from == slices.Max(mask) }) || (t.IsScalable() && t.Len() > k.Type().Len()) {
			return nil
		}
		return ir.Splat(t, repeated)
	}
	after, before := lanesOf(k), lanesOf(ir.Poison(t))
	if before == nil || len(before) > len(after) {
		return nil
	}
	for lane, from := range mask {
		switch {
		case from < 0:
		case from >= len(before) || lane >= len(before) || (!ir.IsPoison(before[from]) && before[from] != after[lane]):
			return nil
		default:
			before[from] = after[lane]
		}
	}
	if in.Op().IsShift() && operand == 0 {
		return vectorOf(before)
	}
	return fillPoison(in.Op(), vectorOf(before), operand == 1)
}

// splatOf is the number that a constant vector repeats, or nil.
func splatOf(k ir.Value) ir.Constant {
	if n, ok := ir.AsIntOrSplat(k); ok {
		return ir.ConstAP(k.Type().Scalar(), n)
	}
	if x, ok := ir.AsFloatOrSplat(k); ok {
		return ir.ConstFloat(k.Type().Scalar(), x)
	}
	return nil
}

// withoutPoison fills the poison lanes of a constant whose other lanes are all alike.
func withoutPoison(k ir.Value) ir.Value {
	if lanes := slices.Compact(slices.DeleteFunc(lanesOf(k), func(lane ir.Constant) bool { return ir.IsPoison(lane) })); len(lanes) == 1 {
		return ir.Splat(k.Type(), lanes[0])
	}
	return k
}

// isUniform reports whether a value is a scalar, or has the same value in every lane.
func isUniform(v ir.Value) bool {
	if shuffle := ir.AsOp(v, ir.ShuffleVector); shuffle != nil {
		return slices.Min(shuffle.Indices()) == slices.Max(shuffle.Indices())
	}
	return !v.Type().IsVector() || (splatOf(v) != nil && fold.IsWellDefined(ir.AsConst(v)))
}

func (c *combiner) reverseLast(in *ir.Instr) ir.Value {
	operands, frees := lanewiseOperands(in), false
	for i, operand := range operands {
		if reversal := callOf(operand, intrinsic.VectorReverse); reversal != nil {
			operands[i], frees = reversal.Operand(0), frees || hasOneUser(reversal)
		} else if !isUniform(operand) {
			return nil
		}
	}
	if !frees {
		return nil
	}
	return c.callOn(intrinsic.VectorReverse, c.lanewiseLike(in, operands))
}

func (c *combiner) operationOnHalves(in *ir.Instr) ir.Value {
	x, y := ir.AsOp(in.Operand(0), ir.ShuffleVector), ir.AsOp(in.Operand(1), ir.ShuffleVector)
	if x == nil || y == nil || laneCount(x) == 0 || x.Operand(0).Type() != y.Operand(0).Type() || !slices.Equal(x.Indices(), y.Indices()) {
		return nil
	}
	mask := x.Indices()
	areOpposite := asBlend(x) != nil && x.Operand(0) == y.Operand(1) && x.Operand(1) == y.Operand(0)
	if areOpposite && in.Op().IsCommutative() && !slices.Contains(mask, -1) {
		return operationLike(in, x.Operand(0), x.Operand(1))
	}
	joins := func(shuffle *ir.Instr) bool {
		return shuffle.HasOneUse() && !ir.IsUndefOrPoison(shuffle.Operand(0)) && !ir.IsUndefOrPoison(shuffle.Operand(1))
	}
	if len(mask) != 2*laneCount(x.Operand(0)) || !isInOrder(mask) || !joins(x) || !joins(y) {
		return nil
	}
	half := func(i int) ir.Value { return c.b.Value(operationLike(in, x.Operand(i), y.Operand(i)), "") }
	return ir.NewShuffle(half(0), half(1), slices.Clone(mask))
}

func (c *combiner) selectAsBlend(in *ir.Instr) ir.Value {
	lanes := lanesOf(in.Operand(0))
	if lanes == nil || !fold.IsWellDefined(ir.AsConst(in.Operand(0))) {
		return nil
	}
	return ir.NewShuffle(in.Operand(1), in.Operand(2), maskOf(len(lanes), func(lane int) int {
		if ir.IsZero(lanes[lane]) {
			return len(lanes) + lane
		}
		return lane
	}))
}

func (c *combiner) subvectorAsShuffle(call *ir.Instr) ir.Value {
	whole, n := call.Operand(0), laneCount(call)
	if call.Intrinsic() == intrinsic.VectorReverse {
		if twice := callOf(whole, intrinsic.VectorReverse); twice != nil {
			return twice.Operand(0)
		}
		return nil
	}
	start, ok := lengthArgument(call, call.NumArgs()-1)
	if !ok || n == 0 || laneCount(whole) == 0 {
		return nil
	}
	if call.Intrinsic() == intrinsic.VectorExtract {
		if start+n > laneCount(whole) {
			return nil
		}
		return unaryShuffle(whole, maskOf(n, func(lane int) int { return start + lane }))
	}
	part := laneCount(call.Operand(1))
	if part == 0 || start+part > n {
		return nil
	}
	return ir.NewShuffle(whole, c.b.Value(unaryShuffle(call.Operand(1), paddingMask(part, n)), ""), maskOf(n, func(lane int) int {
		if lane >= start && lane < start+part {
			return n + lane - start
		}
		return lane
	}))
}

func (c *combiner) reduceInAnyOrder(call *ir.Instr) ir.Value {
	last := call.NumArgs() - 1
	if last > 0 && !call.Has(ir.Reassoc) {
		return nil
	}
	if reversal := callOf(call.Operand(last), intrinsic.VectorReverse); reversal != nil {
		return c.setOperand(call, last, reversal.Operand(0))
	}
	shuffle := ir.AsOp(call.Operand(last), ir.ShuffleVector)
	if shuffle == nil || laneCount(shuffle) == 0 || !slices.Equal(slices.Sorted(slices.Values(shuffle.Indices())), maskOf(laneCount(shuffle.Operand(0)), sameLane)) {
		return nil
	}
	return c.setOperand(call, last, shuffle.Operand(0))
}

func (c *combiner) reduceBits(call *ir.Instr) ir.Value {
	bits, extend, t := call.Operand(0), ir.ZExt, call.Type()
	if ext := ir.AsInstr(bits); ext != nil && (ext.Op() == ir.ZExt || ext.Op() == ir.SExt) {
		bits, extend = ext.Operand(0), ext.Op()
	}
	if !isBoolean(bits) {
		return nil
	}
	id, trueIsLeast := call.Intrinsic(), extend == ir.SExt || t.IsBool()
	switch id {
	case intrinsic.VectorReduceMul:
		if extend == ir.SExt && (bits.Type().IsScalable() || bits.Type().Len()%2 == 0) {
			extend = ir.ZExt // an even number of factors -1
		}
		if bits.Type().IsScalable() && !t.IsBool() && bits.Type().Len()%2 != 0 {
			return nil
		}
		id = intrinsic.VectorReduceAnd
	case intrinsic.VectorReduceUMin:
		id = intrinsic.VectorReduceAnd
	case intrinsic.VectorReduceUMax:
		id = intrinsic.VectorReduceOr
	case intrinsic.VectorReduceSMin, intrinsic.VectorReduceSMax:
		if id = intrinsic.VectorReduceAnd; (call.Intrinsic() == intrinsic.VectorReduceSMin) == trueIsLeast {
			id = intrinsic.VectorReduceOr
		}
	case intrinsic.VectorReduceXor:
		id = intrinsic.VectorReduceAdd
	}
	if id != call.Intrinsic() {
		return c.b.Resize(extend, c.callOn(id, bits), t, "")
	}
	if laneCount(bits) == 0 {
		return nil
	}
	word := c.b.Cast(ir.BitCast, bits, t.Context().Int(laneCount(bits)), "")
	switch id {
	case intrinsic.VectorReduceAnd:
		return c.b.Resize(extend, c.b.Compare(ir.EQ, word, ir.AllOnes(word.Type()), ""), t, "")
	case intrinsic.VectorReduceOr:
		return c.b.Resize(extend, c.b.Compare(ir.NE, word, ir.Zero(word.Type()), ""), t, "")
	}
	count := c.b.Resize(ir.ZExt, c.callOn(intrinsic.Ctpop, word), t, "")
	if extend == ir.SExt {
		return c.b.Binary(ir.Sub, 0, ir.Zero(t), count, "")
	}
	return count
}
