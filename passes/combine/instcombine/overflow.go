// The intrinsics that return a result and whether it overflowed, and the idioms that stand for them.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

func overflowPeepholes() []peephole {
	return []peephole{
		{name: "half-of-overflow-pair", sentence: "Only one half of the pair is used, and a plain instruction gives it.",
			on: ops(ir.ExtractValue), apply: (*combiner).halfOfOverflowPair},
		{name: "known-overflow", sentence: "Whether this operation overflows is known.",
			calls: ids(intrinsic.SAddWithOverflow, intrinsic.UAddWithOverflow, intrinsic.SSubWithOverflow,
				intrinsic.USubWithOverflow, intrinsic.SMulWithOverflow, intrinsic.UMulWithOverflow),
			apply: (*combiner).knownOverflow},
		{name: "overflow-of-one-sum", sentence: "The constants can be written as one that is added.",
			calls: ids(intrinsic.SAddWithOverflow, intrinsic.UAddWithOverflow, intrinsic.SSubWithOverflow), apply: (*combiner).overflowOfOneSum},
		{name: "product-overflow-by-division", sentence: "The division only finds out whether a product overflows.",
			on: ops(ir.ICmp), apply: (*combiner).productOverflowByDivision},
		{name: "overflow-in-wide-type", sentence: "The wide type only serves to find out whether the narrow operation overflows.",
			on: ops(ir.ICmp), stage: beforeRules, apply: (*combiner).overflowInWideType},
		{name: "compare-checked-result", sentence: "The operands, or the overflow bit, already answer this comparison.",
			on: ops(ir.ICmp), apply: (*combiner).compareCheckedResult},
		{name: "overflow-or-too-large", sentence: "One bound on the operand covers both an overflow and a large result.",
			on: ops(ir.Or), apply: (*combiner).overflowOrTooLarge},
		{name: "select-on-overflow", sentence: "An overflow gives the nearest limit, which is saturating arithmetic.",
			on: ops(ir.Select), apply: (*combiner).selectOnOverflow},
	}
}

func (c *combiner) halfOfOverflowPair(extract *ir.Instr) ir.Value {
	pair := ir.AsOp(extract.Operand(0), ir.Call)
	if pair == nil {
		return nil
	}
	op, noWrap, ok := fold.OverflowOp(pair.Intrinsic())
	if !ok {
		return nil
	}
	x, y := pair.Operand(0), pair.Operand(1)
	k, isConstant := ir.AsIntOrSplat(y)
	switch wantsResult := extract.Indices()[0] == 0; {
	case wantsResult && (pair.HasOneUse() || op == ir.Mul && isConstant && (k.IsPowerOf2() || k.IsAllOnes())):
		return ir.NewBinary(op, x, y)
	case wantsResult || !pair.HasOneUse():
	case op == ir.Sub && noWrap == ir.NUW:
		return ir.NewCompare(ir.ULT, x, y)
	case op == ir.Mul && noWrap == ir.NSW && isBoolean(x):
		return ir.NewBinary(ir.And, x, y)
	case op == ir.Mul && noWrap == ir.NUW && x == y && widthOf(x)%2 == 0:
		return ir.NewCompare(ir.UGT, x, ir.ConstAP(x.Type(), apint.LowBits(widthOf(x), widthOf(x)/2)))
	case isConstant:
		return c.testRange(x, facts.NoWrapRegion(op, apint.Only(k), noWrap).Inverse())
	}
	return nil
}

func (c *combiner) knownOverflow(call *ir.Instr) ir.Value {
	op, noWrap, _ := fold.OverflowOp(call.Intrinsic())
	x, y := call.Operand(0), call.Operand(1)
	outcome := c.q.Overflow(op, noWrap == ir.NSW, x, y)
	if ir.IsZero(y) {
		outcome = apint.NeverOverflows
	}
	if outcome == apint.MayOverflow {
		return nil
	}
	fits, t := outcome == apint.NeverOverflows, call.Type()
	result := c.b.Binary(op, flagIf(fits, noWrap), x, y, "")
	return ir.NewInsertValue(ir.Aggregate(t, []ir.Constant{ir.Poison(x.Type()), ir.ConstBool(t.Member(1), !fits)}), result, 0)
}

func (c *combiner) overflowOfOneSum(call *ir.Instr) ir.Value {
	op, noWrap, _ := fold.OverflowOp(call.Intrinsic())
	x := call.Operand(0)
	k, ok := ir.AsIntOrSplat(call.Operand(1))
	if !ok {
		return nil
	}
	if op == ir.Sub {
		if k.IsSignedMin() {
			return nil
		}
		return c.callOn(intrinsic.SAddWithOverflow, x, ir.ConstAP(x.Type(), k.Neg()))
	}
	base, offset, flags := facts.SplitOffset(x)
	total, outcome := fold.IntBinary(ir.Add, noWrap, offset, k)
	if base == x || !flags.Has(noWrap) || outcome != fold.Defined {
		return nil
	}
	return c.callOn(call.Intrinsic(), base, ir.ConstAP(x.Type(), total))
}

func (c *combiner) memberOf(pair ir.Value, i int) ir.Value {
	return c.b.Value(ir.NewExtractValue(pair, i), "")
}

// overflowBit gives the overflow bit of a pair, or its opposite.
func (c *combiner) overflowBit(pair ir.Value, wanted bool) ir.Value {
	if wanted {
		return c.memberOf(pair, 1)
	}
	return c.b.Not(c.memberOf(pair, 1), "")
}

// productOverflowByDivision recognizes "-1 / x < y" and "x * y / x != y".
func (c *combiner) productOverflowByDivision(test *ir.Instr) ir.Value {
	for side, p := range [...]ir.Predicate{test.Predicate(), test.Predicate().Swapped()} {
		div, y := ir.AsInstr(test.Operand(side)), test.Operand(1-side)
		if div == nil || !div.HasOneUse() || (div.Op() != ir.UDiv && div.Op() != ir.SDiv) {
			continue
		}
		x, id := div.Operand(1), intrinsic.UMulWithOverflow
		if div.Op() == ir.SDiv {
			id = intrinsic.SMulWithOverflow
		} else if isNumberOrPoison(div.Operand(0), -1) && (p == ir.ULT || p == ir.UGE) && !ir.IsConstant(y) {
			return c.overflowBit(c.callOn(id, x, y), p == ir.ULT)
		}
		product := ir.AsOp(div.Operand(0), ir.Mul)
		if product == nil || !p.IsEquality() || !hasOperands(product, x, y) {
			continue
		}
		if product.HasOneUse() {
			return c.overflowBit(c.callOn(id, x, y), p == ir.NE)
		}
		c.b = c.before(product)
		pair := c.callOn(id, x, y)
		c.replaceUses(product, c.memberOf(pair, 0))
		c.work.postpone(product)
		return c.overflowBit(pair, p == ir.NE)
	}
	return nil
}

func (c *combiner) overflowInWideType(test *ir.Instr) ir.Value {
	bound, ok := ir.AsInt(test.Operand(1))
	wide, p := ir.AsInstr(test.Operand(0)), test.Predicate()
	if !ok || wide == nil || (p != ir.UGT && p != ir.ULT) {
		return nil
	}
	if p == ir.UGT {
		bound = bound.Inc()
	}
	if !bound.IsPowerOf2() {
		return nil
	}
	width := bound.Log2()
	if wide.Op() == ir.Mul && isProductOfNarrow(wide, width) && onlyLowBitsUsed(wide, test, width) {
		return c.checkInNarrowType(wide, intrinsic.UMulWithOverflow, width, p == ir.UGT)
	}
	// Adding half of the range moves the signed numbers that fit to the bottom of the unsigned ones.
	base, half, isOffset := ir.WithConstant(wide, ir.Add)
	if !isOffset || p != ir.UGT || !wide.HasOneUse() || half.Add(half) != bound || (width != 8 && width != 16 && width != 32) {
		return nil
	}
	sum := ir.AsOp(base, ir.Add)
	isNarrow := func(i int) bool { return c.q.At(sum).SignBits(sum.Operand(i)) > widthOf(sum)-width }
	if sum == nil || !isNarrow(0) || !isNarrow(1) || !onlyLowBitsUsed(sum, wide, width) {
		return nil
	}
	return c.checkInNarrowType(sum, intrinsic.SAddWithOverflow, width, true)
}

// isProductOfNarrow reports whether both factors are zero-extended, the wider from this width, so far that the product fits.
func isProductOfNarrow(product *ir.Instr, width int) bool {
	x, y := ir.AsOp(product.Operand(0), ir.ZExt), ir.AsOp(product.Operand(1), ir.ZExt)
	if x == nil || y == nil {
		return false
	}
	left, right := widthOf(x.Operand(0)), widthOf(y.Operand(0))
	return max(left, right) == width && (left+right <= widthOf(product) || product.Has(ir.NUW))
}

// onlyLowBitsUsed reports whether all users but one truncate or mask a value to some low bits.
func onlyLowBitsUsed(v, except *ir.Instr, width int) bool {
	for user := range v.Users() {
		_, mask, masks := ir.WithConstant(user, ir.And)
		keepsLow := (user.Op() == ir.Trunc && widthOf(user) <= width) || (masks && mask.ActiveBits() <= width)
		if user != except && !keepsLow {
			return false
		}
	}
	return true
}

// checkInNarrowType does a wide operation by an intrinsic on fewer bits, and returns its overflow bit, or the opposite.
func (c *combiner) checkInNarrowType(wide *ir.Instr, id intrinsic.ID, width int, wanted bool) ir.Value {
	atTest, t := c.b, wide.Type().Context().Int(width)
	c.b = c.before(wide)
	pair := c.callOn(id, c.b.Resize(ir.ZExt, wide.Operand(0), t, ""), c.b.Resize(ir.ZExt, wide.Operand(1), t, ""))
	for user := range wide.Users() {
		if user.Op() == ir.Trunc {
			user.DropPoisonPromises()
		}
	}
	c.replaceUses(wide, c.b.Cast(ir.ZExt, c.memberOf(pair, 0), wide.Type(), ""))
	c.work.postpone(wide)
	if id == intrinsic.UMulWithOverflow {
		c.b = atTest
	}
	return c.overflowBit(pair, wanted)
}

func (c *combiner) compareCheckedResult(test *ir.Instr) ir.Value {
	for side, p := range [...]ir.Predicate{test.Predicate(), test.Predicate().Swapped()} {
		pair, other := facts.OverflowPart(test.Operand(side), 0), test.Operand(1-side)
		if pair == nil {
			continue
		}
		x, y := pair.Operand(0), pair.Operand(1)
		op, _, _ := fold.OverflowOp(pair.Intrinsic())
		if op == ir.Sub && p.IsEquality() && ir.IsZero(other) && test.Operand(side).HasOneUse() {
			return ir.NewCompare(p, x, y)
		}
		belowOperand := p == ir.ULT && (other == x || other == y)
		wrapsToZero := p == ir.EQ && ir.IsZero(other) && ir.IsOne(y)
		leavesAllOnes := p == ir.NE && ir.IsAllOnes(other) && ir.IsAllOnes(y)
		if pair.Intrinsic() == intrinsic.UAddWithOverflow && (belowOperand || wrapsToZero || leavesAllOnes) {
			return c.memberOf(pair, 1)
		}
	}
	return nil
}

func (c *combiner) overflowOrTooLarge(or *ir.Instr) ir.Value {
	for side := range 2 {
		pair, test := facts.OverflowPart(or.Operand(side), 1), once(or.Operand(1-side), ir.ICmp)
		if pair == nil || test == nil || pair.Intrinsic() != intrinsic.UMulWithOverflow || test.Predicate() != ir.UGT {
			continue
		}
		x := pair.Operand(0)
		factor, isConstant := ir.AsIntOrSplat(pair.Operand(1))
		bound, isBounded := ir.AsIntOrSplat(test.Operand(1))
		if isConstant && isBounded && !factor.IsZero() && facts.OverflowPart(test.Operand(0), 0) == pair {
			return ir.NewCompare(ir.UGT, x, ir.ConstAP(x.Type(), bound.UDiv(factor)))
		}
	}
	return nil
}

func (c *combiner) selectOnOverflow(choice *ir.Instr) ir.Value {
	pair, limit := facts.OverflowPart(choice.Operand(0), 1), choice.Operand(1)
	if pair == nil || facts.OverflowPart(choice.Operand(2), 0) != pair {
		return nil
	}
	saturating := intrinsic.None
	switch id := pair.Intrinsic(); {
	case id == intrinsic.UAddWithOverflow && ir.IsAllOnes(limit):
		saturating = intrinsic.UAddSat
	case id == intrinsic.USubWithOverflow && ir.IsZero(limit):
		saturating = intrinsic.USubSat
	case id == intrinsic.SAddWithOverflow && isNearestLimit(limit, pair):
		saturating = intrinsic.SAddSat
	case id == intrinsic.SSubWithOverflow && isNearestLimit(limit, pair):
		saturating = intrinsic.SSubSat
	default:
		return nil
	}
	return c.callOn(saturating, pair.Operand(0), pair.Operand(1))
}

// isNearestLimit reports whether v chooses, by the sign of an operand, the limit that a signed sum or difference went past.
func isNearestLimit(v ir.Value, pair *ir.Instr) bool {
	choice := ir.AsOp(v, ir.Select)
	if choice == nil {
		return false
	}
	x, bound, ok := ir.WithConstant(choice.Operand(0), ir.ICmp)
	side := slices.Index(pair.OperandValues()[:2], x)
	if !ok || side < 0 || bound.Width() < 2 {
		return false
	}
	// The values of that operand with which the result can be too large, and too small.
	width := bound.Width()
	one, least, most := apint.One(width), apint.SignedMin(width), apint.SignedMax(width)
	up, down := apint.Between(one, most), apint.Between(least, one.Neg())
	if isSub := pair.Intrinsic() == intrinsic.SSubWithOverflow; isSub && side == 0 {
		up, down = apint.Between(apint.Zero(width), most), apint.Between(least, one.Neg().Dec())
	} else if isSub {
		up, down = down, up
	}
	passing := apint.ExactRegion(fold.Pred(ir.AsInstr(choice.Operand(0)).Predicate()), bound)
	gives := func(operands apint.Range, limit apint.Int) bool {
		wanted := ir.Value(ir.ConstAP(v.Type(), limit))
		return (passing.ContainsRange(operands) && choice.Operand(1) == wanted) || (!passing.Overlaps(operands) && choice.Operand(2) == wanted)
	}
	return gives(up, most) && gives(down, least)
}
