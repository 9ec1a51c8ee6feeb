// What the condition of a select says about the values in its arms.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit/simplify"
)

func armPeepholes() []peephole {
	choice := func(when stage, name, sentence string, apply func(*combiner, *ir.Instr) ir.Value) peephole {
		return peephole{name: name, sentence: sentence, on: ops(ir.Select), stage: when, apply: apply}
	}
	return []peephole{
		choice(beforeRules, "condition-in-arm", "In each arm, the value of the condition is known.", (*combiner).conditionInArm),
		choice(beforeRules, "select-implied-arm", "The condition already decides a choice in one of the arms.", (*combiner).selectImpliedArm),
		choice(beforeRules, "select-guards-count", "The select handles a count of zero, which the count can do by itself, or need not do.", (*combiner).selectGuardsCount),
		choice(afterRules, "select-equal-value", "In the arm where two values are equal, one can stand for the other.", (*combiner).selectEqualValue),
		choice(afterRules, "select-needless-case", "Without its flags, the general arm gives the special one's value too.", (*combiner).selectNeedlessCase),
		choice(lastResort, "select-known-arm", "The bits that the condition tests give this arm its whole value.", (*combiner).selectKnownArm),
		choice(afterRules, "select-moves-bit", "The tested bit can be moved to where it is wanted, without a choice.", (*combiner).selectMovesBit),
		{name: "operand-under-condition", sentence: "This operand matters only where the other leaves its bits open, and there it is simpler.",
			on: ops(ir.And, ir.Or), apply: (*combiner).operandUnderCondition},
	}
}

func (c *combiner) conditionInArm(choice *ir.Instr) ir.Value {
	cond := choice.Operand(0)
	if ir.IsConstant(cond) || !isInteger(choice) || cond.Type().IsVector() != choice.Type().IsVector() {
		return nil
	}
	for arm := 1; arm <= 2; arm++ {
		known := ir.ConstBool(cond.Type(), arm == 1)
		if v := simplify.Assuming(choice.Operand(arm), cond, known, c.q); v != nil && v != choice.Operand(arm) {
			return c.setOperand(choice, arm, v)
		}
		if c.replaceWithin(choice.Operand(arm), cond, known, 0) {
			return choice
		}
	}
	return nil
}

const maxReplacedDepth = 2

// replaceWithin replaces a value in the top of an expression that has no other user, and reports whether it occurred there.
// The expression runs also where the two are not equal, so it must be harmless whatever its operands are.
func (c *combiner) replaceWithin(v, old, equal ir.Value, depth int) (replaced bool) {
	in := ir.AsInstr(v)
	if in == nil || depth == maxReplacedDepth || !in.HasOneUse() || !isHarmlessByLane(in) {
		return false
	}
	for i, operand := range in.OperandValues() {
		if operand == old {
			c.setOperand(in, i, equal)
			in.DropUBPromises()
			c.work.postpone(in)
			replaced = true
		} else if c.replaceWithin(operand, old, equal, depth+1) {
			replaced = true
		}
	}
	return replaced
}

func isHarmlessByLane(in *ir.Instr) bool {
	op := in.Op()
	if op == ir.Call {
		return in.Intrinsic().IsLanewise() && (facts.Query{}).SafeToSpeculate(in)
	}
	return (op.IsBinary() && !op.IsIntDivRem()) || op.IsCompare() || isResize(op) || op == ir.Select || op == ir.GetElementPtr
}

func (c *combiner) selectImpliedArm(choice *ir.Instr) ir.Value {
	cond := choice.Operand(0)
	for arm := 1; arm <= 2; arm++ {
		if v := impliedChoice(cond, arm == 1, choice.Operand(arm)); v != nil {
			return c.setOperand(choice, arm, v)
		}
	}
	return nil
}

// impliedChoice is what a select, or an and or an or of conditions, comes to where another condition is known.
func impliedChoice(cond ir.Value, isTrue bool, v ir.Value) ir.Value {
	if inner := ir.AsOp(v, ir.Select); inner != nil && inner.Operand(0).Type() == cond.Type() {
		switch holds, decided := facts.Implies(cond, isTrue, inner.Operand(0)); {
		case decided && holds:
			return inner.Operand(1)
		case decided:
			return inner.Operand(2)
		}
	}
	if j, ok := junctionOf(v); ok && v.Type() == cond.Type() {
		if holds, decided := facts.Implies(cond, isTrue, j.parts[1]); decided && holds == (j.op == ir.And) {
			return j.parts[0]
		}
	}
	return nil
}

// equalArm reads the condition of a select as "x == y", and gives the arm where that holds, or 0.
func equalArm(choice *ir.Instr) (x, y ir.Value, arm int) {
	if bit := ir.AsOp(choice.Operand(0), ir.Trunc); bit != nil && bit.Has(ir.NUW) {
		return bit.Operand(0), ir.Zero(bit.Operand(0).Type()), 2
	}
	test := ir.AsOp(choice.Operand(0), ir.ICmp)
	switch {
	case test == nil || !test.Predicate().IsEquality() || !isInteger(test.Operand(0)):
		return nil, nil, 0
	case test.Predicate() == ir.EQ:
		return test.Operand(0), test.Operand(1), 1
	}
	return test.Operand(0), test.Operand(1), 2
}

func (c *combiner) selectEqualValue(choice *ir.Instr) ir.Value {
	x, y, arm := equalArm(choice)
	if arm == 0 {
		return nil
	}
	if ir.AsOp(choice.Operand(0), ir.Trunc) != nil && choice.Operand(1) == x {
		return c.setOperand(choice, 1, ir.ConstInt(x.Type(), 1))
	}
	v := choice.Operand(arm)
	for _, pair := range [...][2]ir.Value{{x, y}, {y, x}} {
		old, equal := pair[0], pair[1]
		if ir.IsConstant(old) || (v == old && !ir.IsConstant(equal)) {
			continue
		}
		simpler := simplify.Assuming(v, old, equal, c.q)
		// Anything else might be turned back, by the other pair or by demanded bits.
		isPartOfArm := simpler == equal && ir.AsInstr(v) != nil && slices.Contains(ir.AsInstr(v).OperandValues(), equal)
		isFinal := simpler != nil && (isImmediate(simpler) || isImmediate(equal) || isPartOfArm)
		if isFinal && simpler != v && (c.q.NotUndef(equal) || (isImmediate(simpler) && c.q.NotUndef(simpler))) {
			return c.setOperand(choice, arm, simpler)
		}
		if isImmediate(equal) && c.q.NotUndef(equal) && c.replaceWithin(v, old, equal, 0) {
			return choice
		}
	}
	return nil
}

func (c *combiner) selectNeedlessCase(choice *ir.Instr) ir.Value {
	x, y, arm := equalArm(choice)
	if arm == 0 {
		return nil
	}
	special, general := choice.Operand(arm), choice.Operand(3-arm)
	for _, pair := range [...][2]ir.Value{{x, y}, {y, x}} {
		if v, promising := simplify.ExactlyAssuming(general, pair[0], pair[1], c.q); v == special {
			for _, in := range promising {
				in.DropPoisonPromises()
				c.work.postpone(in)
			}
			return general
		}
	}
	return nil
}

func (c *combiner) selectKnownArm(choice *ir.Instr) ir.Value {
	cond := choice.Operand(0)
	for arm := 1; arm <= 2 && isInteger(choice) && cond.Type().IsVector() == choice.Type().IsVector(); arm++ {
		t, ok := bitTestOf(cond, arm == 2)
		if !ok || !t.equal || ir.IsConstant(choice.Operand(arm)) {
			continue
		}
		known := c.knownUnder(t, choice.Operand(arm), 0)
		if k, ok := known.Constant(); ok && !known.HasConflict() {
			return c.setOperand(choice, arm, ir.ConstAP(choice.Type(), k))
		}
	}
	return nil
}

// knownUnder is what is known of a value where a test of some bits holds.
func (c *combiner) knownUnder(t bitTest, v ir.Value, depth int) apint.Known {
	if v == t.x {
		return c.q.Known(v).Both(apint.Known{Zero: t.mask.AndNot(t.bits), One: t.bits})
	}
	if in := ir.AsInstr(v); in != nil && in.Op().IsBinary() && depth < maxBitwiseDepth {
		return facts.KnownOfBinary(in.Op(), 0, c.knownUnder(t, in.Operand(0), depth+1), c.knownUnder(t, in.Operand(1), depth+1))
	}
	return c.q.Known(v)
}

// selectGuardsCount handles "x == 0 ? n : ctlz(x)", and the same with cttz.
func (c *combiner) selectGuardsCount(choice *ir.Instr) ir.Value {
	x, y, arm := equalArm(choice)
	if arm == 0 {
		return nil
	}
	special, general := choice.Operand(arm), ir.AsInstr(choice.Operand(3-arm))
	count := general
	if general != nil && (general.Op() == ir.ZExt || general.Op() == ir.Trunc) {
		count = ir.AsInstr(general.Operand(0))
	}
	if count == nil || count.Op() != ir.Call || (count.Intrinsic() != intrinsic.Ctlz && count.Intrinsic() != intrinsic.Cttz) {
		return nil
	}
	if !isZeroWhereEqual(count.Operand(0), x, y) {
		return nil
	}
	cx := count.Type().Context()
	if k, ok := ir.AsIntOrSplat(special); ok && k.Limit(widthOf(count)+1) == widthOf(count) {
		count.DropPoisonPromises()
		general.DropPoisonPromises()
		c.setOperand(count, 1, cx.Bool(false))
		c.work.postpone(general)
		c.work.postpone(count)
		return general
	}
	if !count.HasOneUse() || !general.HasOneUse() || !ir.IsZero(count.Operand(1)) {
		return nil
	}
	count.DropUBPromises()
	c.setOperand(count, 1, cx.Bool(true))
	return choice
}

// isZeroWhereEqual reports whether v is zero exactly where x equals y.
func isZeroWhereEqual(v, x, y ir.Value) bool {
	if in := ir.AsInstr(v); in != nil && (in.Op() == ir.Xor || in.Op() == ir.Sub) {
		return hasOperands(in, x, y) || (v == x && ir.IsZero(y))
	}
	return v == x && ir.IsZero(y)
}

func (c *combiner) operandUnderCondition(in *ir.Instr) ir.Value {
	open := fold.Identity(in.Op(), in.Type())
	for i := range 2 {
		if other := in.Operand(1 - i); !ir.IsConstant(other) {
			if v := c.bitwiseWith(in.Operand(i), other, open, true, 0); v != nil {
				operands := in.OperandValues()
				operands[i] = v
				return ir.NewBinary(in.Op(), operands[0], operands[1])
			}
		}
	}
	return nil
}

const maxBitwiseDepth = 3

// bitwiseWith builds an expression of and, or and xor in which a constant stands for one value. It returns nil if the
// value does not occur, or if that would take a copy of an instruction that stays.
func (c *combiner) bitwiseWith(v, old, constant ir.Value, mayBuild bool, depth int) ir.Value {
	if v == old {
		return constant
	}
	in := ir.AsInstr(v)
	if in == nil || !in.Op().IsBitwise() || depth == maxBitwiseDepth {
		return nil
	}
	mayBuild = mayBuild && in.HasOneUse()
	operands, found := in.OperandValues(), false
	for i, operand := range operands {
		if changed := c.bitwiseWith(operand, old, constant, mayBuild, depth+1); changed != nil {
			operands[i], found = changed, true
		}
	}
	if !found {
		return nil
	}
	if simpler := simplify.Binary(in.Op(), 0, operands[0], operands[1], c.q); simpler != nil {
		return simpler
	}
	if !mayBuild {
		return nil
	}
	return c.b.Binary(in.Op(), 0, operands[0], operands[1], "")
}
