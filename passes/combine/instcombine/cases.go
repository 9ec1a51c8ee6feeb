// Comparisons of values that are one of a few: selects, extended conditions, minima and maxima.

package instcombine

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit/simplify"
)

func casePeepholes() []peephole {
	icmp := func(when stage, name, sentence string, apply func(*combiner, *ir.Instr) ir.Value) peephole {
		return peephole{name: name, sentence: sentence, on: ops(ir.ICmp), stage: when, apply: apply}
	}
	return []peephole{
		icmp(afterRules, "compare-extreme", "How one operand of the minimum or maximum compares is known, so the other decides.", (*combiner).compareExtreme),
		icmp(afterRules, "compare-saturated", "The operands for which the saturated result passes form one range.", (*combiner).compareSaturated),
		icmp(afterRules, "compare-by-truth-table", "The result depends on two conditions alone, so logic can tell it.", (*combiner).compareByTruthTable),
		icmp(afterRules, "compare-parallel-selects", "Both sides choose by the same condition, and in one case the result is known.", (*combiner).compareParallelSelects),
		icmp(afterRules, "compare-without-offset", "Taking the same step back on both sides simplifies each.", (*combiner).compareWithoutOffset),
	}
}

func (c *combiner) compareExtreme(test *ir.Instr) ir.Value {
	for side, p := range [...]ir.Predicate{test.Predicate(), test.Predicate().Swapped()} {
		extreme, z := ir.AsOp(test.Operand(side), ir.Call), test.Operand(1-side)
		if extreme == nil {
			continue
		}
		wins, ok := facts.MinMaxPredicate(extreme.Intrinsic())
		if !ok {
			continue
		}
		if !p.IsEquality() && p.IsSigned() != wins.IsSigned() {
			if !p.IsUnsigned() || !c.q.IsNonNegative(z) || !c.q.IsNonNegative(extreme) {
				continue
			}
			p = p.Signed()
		}
		for i := range 2 {
			if v := c.compareWinner(p, wins, extreme.Operand(i), extreme.Operand(1-i), z); v != nil {
				return v
			}
		}
	}
	return nil
}

// decide reports what is known of a comparison.
func (c *combiner) decide(p ir.Predicate, x, y ir.Value) (holds, decided bool) {
	v := simplify.Compare(p, x, y, c.q)
	return v != nil && ir.IsAllOnes(v), v != nil && (ir.IsAllOnes(v) || ir.IsZero(v))
}

// compareWinner compares z with whichever of x and y wins, if it is known how x compares.
func (c *combiner) compareWinner(p, wins ir.Predicate, x, y, z ir.Value) ir.Value {
	holds, decided := c.decide(p, x, z)
	always := ir.ConstBool(z.Type().WithScalar(z.Type().Context().Int(1)), holds)
	switch {
	case !decided:
		return nil
	case !p.IsEquality() && holds == (p.Strict() == wins):
		return always
	case !p.IsEquality():
		return ir.NewCompare(p, y, z)
	case holds == (p == ir.EQ):
		return ir.NewCompare(invertedIf(p == ir.NE, wins.NonStrict()), x, y)
	}
	switch beatsZ, decided := c.decide(wins, x, z); {
	case !decided:
		return nil
	case beatsZ:
		return always
	}
	return ir.NewCompare(p, y, z)
}

func (c *combiner) compareSaturated(test *ir.Instr) ir.Value {
	call := once(test.Operand(0), ir.Call)
	bound, isBounded := ir.AsIntOrSplat(test.Operand(1))
	if call == nil || !isBounded || (call.Intrinsic() != intrinsic.UAddSat && call.Intrinsic() != intrinsic.USubSat) {
		return nil
	}
	k, ok := ir.AsIntOrSplat(call.Operand(1))
	if !ok {
		return nil
	}
	op, limit, back := ir.Add, apint.AllOnes(k.Width()), k.Neg()
	if call.Intrinsic() == intrinsic.USubSat {
		op, limit, back = ir.Sub, apint.Zero(k.Width()), k
	}
	results, fitting := apint.ExactRegion(fold.Pred(test.Predicate()), bound), facts.NoWrapRegion(op, apint.Only(k), ir.NUW)
	passing, isRange := results.Offset(back).ExactIntersect(fitting)
	if results.Contains(limit) {
		passing, isRange = results.Offset(back).ExactUnion(fitting.Inverse())
	}
	if !isRange {
		return nil
	}
	return c.testRange(call.Operand(0), passing)
}

// twoValued reads v as a choice between two numbers: the first if the condition is false.
func twoValued(v ir.Value) (cond ir.Value, values [2]apint.Int, ok bool) {
	in := ir.AsInstr(v)
	switch {
	case in == nil || in.NumOperands() == 0 || !isBoolean(in.Operand(0)) || in.Operand(0).Type().IsVector() != v.Type().IsVector():
		return nil, values, false
	case in.Op() == ir.ZExt:
		return in.Operand(0), [2]apint.Int{apint.Zero(widthOf(v)), apint.One(widthOf(v))}, true
	case in.Op() == ir.SExt:
		return in.Operand(0), [2]apint.Int{apint.Zero(widthOf(v)), apint.AllOnes(widthOf(v))}, true
	case in.Op() != ir.Select:
		return nil, values, false
	}
	ifTrue, trueOK := ir.AsIntOrSplat(in.Operand(1))
	ifFalse, falseOK := ir.AsIntOrSplat(in.Operand(2))
	return in.Operand(0), [2]apint.Int{ifFalse, ifTrue}, trueOK && falseOK
}

func (c *combiner) compareByTruthTable(test *ir.Instr) ir.Value {
	in := ir.AsInstr(test.Operand(0))
	bound, ok := ir.AsIntOrSplat(test.Operand(1))
	if !ok || in == nil || !in.Op().IsBinary() {
		return nil
	}
	a, xs, aOK := twoValued(in.Operand(0))
	b, ys, bOK := twoValued(in.Operand(1))
	if !aOK || !bOK {
		return nil
	}
	table := 0
	for row := range 4 {
		result, outcome := fold.IntBinary(in.Op(), 0, xs[row>>1], ys[row&1])
		if outcome != fold.Defined {
			return nil
		}
		if fold.Pred(test.Predicate()).Holds(result, bound) {
			table |= 1 << row
		}
	}
	return c.logicFor(table, a, b, in.HasOneUse())
}

// logicFor builds the function of two conditions whose value is bit 2a+b of a table. It returns nil if that takes
// two instructions, and there is no room for them.
func (c *combiner) logicFor(table int, a, b ir.Value, hasRoom bool) ir.Value {
	same := func(v ir.Value) ir.Value { return v }
	not := func(v ir.Value) ir.Value { return c.b.Not(v, "") }
	switch table {
	case 0b0000, 0b1111:
		return ir.ConstBool(a.Type(), table != 0)
	case 0b1100:
		return a
	case 0b1010:
		return b
	case 0b0011:
		return not(a)
	case 0b0101:
		return not(b)
	}
	form := map[int]struct {
		op                  ir.Opcode
		first, second, both func(ir.Value) ir.Value
	}{
		0b1000: {ir.And, same, same, same}, 0b1110: {ir.Or, same, same, same}, 0b0110: {ir.Xor, same, same, same},
		0b0111: {ir.And, same, same, not}, 0b0001: {ir.Or, same, same, not}, 0b1001: {ir.Xor, same, same, not},
		0b0010: {ir.And, not, same, same}, 0b1011: {ir.Or, not, same, same},
		0b0100: {ir.And, same, not, same}, 0b1101: {ir.Or, same, not, same},
	}[table]
	if !hasRoom && table != 0b1000 && table != 0b1110 && table != 0b0110 {
		return nil
	}
	return form.both(c.b.Binary(form.op, 0, form.first(a), form.second(b), ""))
}

func (c *combiner) compareParallelSelects(test *ir.Instr) ir.Value {
	x, y := ir.AsOp(test.Operand(0), ir.Select), ir.AsOp(test.Operand(1), ir.Select)
	if x == nil || y == nil || x.Operand(0) != y.Operand(0) || (!x.HasOneUse() && !y.HasOneUse()) {
		return nil
	}
	var arms [2]ir.Value
	for i := range arms {
		if arms[i] = simplify.Compare(test.Predicate(), x.Operand(1+i), y.Operand(1+i), c.q); arms[i] != nil {
			arms[1-i] = c.b.Compare(test.Predicate(), x.Operand(2-i), y.Operand(2-i), "")
			return ir.NewSelect(x.Operand(0), arms[0], arms[1])
		}
	}
	return nil
}

func (c *combiner) compareWithoutOffset(test *ir.Instr) ir.Value {
	x, y := test.Operand(0), test.Operand(1)
	if !test.Predicate().IsEquality() || !isInteger(x) || (once(x, ir.Select) == nil && once(y, ir.Select) == nil) {
		return nil
	}
	for _, step := range slices.Concat(stepsIn(x), stepsIn(y)) {
		for i := range 2 {
			back := map[ir.Opcode]ir.Opcode{ir.Add: ir.Sub, ir.Sub: ir.Add, ir.Xor: ir.Xor}[step.Op()]
			offset := step.Operand(1 - i)
			if (i == 1 && step.Op() == ir.Sub) || !c.q.NotUndefOrPoison(offset) {
				continue
			}
			if left, right := c.planStep(x, back, offset), c.planStep(y, back, offset); left != nil && right != nil {
				return ir.NewCompare(test.Predicate(), left(), right())
			}
		}
	}
	return nil
}

// stepsIn lists the additions, subtractions and xors that are v or its arms, and have no other user.
func stepsIn(v ir.Value) (steps []*ir.Instr) {
	values := []ir.Value{v}
	if choice := once(v, ir.Select); choice != nil {
		values = choice.OperandValues()[1:]
	}
	for _, v := range values {
		if step := cmp.Or(once(v, ir.Add), once(v, ir.Sub), once(v, ir.Xor)); step != nil {
			steps = append(steps, step)
		}
	}
	return steps
}

// planStep plans "v op offset", if that simplifies for v or for both of its arms.
func (c *combiner) planStep(v ir.Value, op ir.Opcode, offset ir.Value) recipe {
	stepped := func(v ir.Value) recipe {
		if result := simplify.Binary(op, 0, v, offset, c.q); result != nil && (!ir.IsConstant(result) || isImmediate(result)) {
			return ready(result)
		}
		return nil
	}
	choice := once(v, ir.Select)
	if choice == nil {
		return stepped(v)
	}
	x, y := stepped(choice.Operand(1)), stepped(choice.Operand(2))
	if x == nil || y == nil {
		return nil
	}
	return func() ir.Value { return c.b.Value(selectLike(choice, x(), y()), "") }
}
