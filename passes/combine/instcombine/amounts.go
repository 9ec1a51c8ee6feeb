// Two shifts, or a mask and a shift, whose variable amounts add up to a constant.

package instcombine

import (
	"math/bits"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/passes/edit/simplify"
)

func amountPeepholes() []peephole {
	return []peephole{
		{name: "add-shift-amounts", sentence: "The amounts of the two shifts add up to a constant.",
			on: ops(ir.Shl, ir.LShr, ir.AShr), apply: (*combiner).addShiftAmounts},
		{name: "mask-shifted-out", sentence: "The shift drops the bits that the mask clears, or all but a constant number of them.",
			on: ops(ir.Shl), apply: (*combiner).maskShiftedOut},
		{name: "shifts-leave-sign", sentence: "The two shifts together leave only the sign bit.",
			on: ops(ir.ICmp), apply: (*combiner).shiftsLeaveSign},
		{name: "opposite-shifts-in-test", sentence: "Whether any bits meet depends only on the sum of the two amounts, which is a constant.",
			on: ops(ir.ICmp), apply: (*combiner).oppositeShiftsInTest},
	}
}

// combinedAmount is the sum or the difference of how far two shifts go, if that is a constant. A difference may be negative.
func (c *combiner) combinedAmount(op ir.Opcode, first, second *ir.Instr) *ir.Const {
	x, y := under(ir.ZExt, first.Operand(1)), under(ir.ZExt, second.Operand(1))
	largest := widthOf(first) + widthOf(second) - 2
	if op == ir.Sub {
		largest = 2*max(widthOf(first), widthOf(second)) - 2
	}
	if x.Type() != y.Type() || bits.Len(uint(largest)) > widthOf(x) {
		return nil
	}
	k := simplify.Binary(op, 0, x, y, c.q)
	if k == nil || !isImmediate(k) {
		return nil
	}
	return ir.AsConst(k)
}

// totalAmount is the sum of how far two shifts go, as an amount for a value of some type, if it is a constant in some bounds.
func (c *combiner) totalAmount(first, second *ir.Instr, t *ir.Type, least int) ir.Constant {
	sum, width := c.combinedAmount(ir.Add, first, second), t.Scalar().Bits()
	return eachLane(sum, t, func(n apint.Int) (apint.Int, bool) {
		total := n.Limit(width)
		return apint.New(width, uint64(total)), least <= total && total < width
	})
}

func asShift(v ir.Value) *ir.Instr {
	if in := ir.AsInstr(v); in != nil && in.Op().IsShift() {
		return in
	}
	return nil
}

func (c *combiner) addShiftAmounts(outer *ir.Instr) ir.Value {
	op := outer.Op()
	inner := ir.AsOp(under(ir.Trunc, outer.Operand(0)), op)
	if inner == nil {
		return nil
	}
	truncates, least := inner.Type() != outer.Type(), 0
	if truncates && !outer.Operand(0).HasOneUse() && (ir.IsConstant(outer.Operand(1)) || !outer.Operand(1).HasOneUse()) {
		return nil
	}
	if truncates && op != ir.Shl { // the bits that the truncation drops must not come down
		least = widthOf(inner) - 1
	}
	total := c.totalAmount(inner, outer, inner.Type(), least)
	if total == nil {
		return nil
	}
	merged := c.b.Binary(op, flagIf(!truncates, inner.Flags()&outer.Flags()), inner.Operand(0), total, "")
	return c.b.Resize(ir.ZExt, merged, outer.Type(), "")
}

func (c *combiner) shiftsLeaveSign(test *ir.Instr) ir.Value {
	outer := asShift(test.Operand(0))
	if outer == nil || outer.Op() == ir.Shl || !isZeroTest(test) {
		return nil
	}
	inner := asShift(under(ir.Trunc, outer.Operand(0)))
	if inner == nil || inner.Op() == ir.Shl || c.totalAmount(inner, outer, inner.Type(), widthOf(inner)-1) == nil {
		return nil
	}
	return ir.NewCompare(invertedIf(test.Predicate() == ir.EQ, ir.SLT), inner.Operand(0), ir.Zero(inner.Type()))
}

func (c *combiner) oppositeShiftsInTest(test *ir.Instr) ir.Value {
	and := once(test.Operand(0), ir.And)
	if and == nil || !isZeroTest(test) {
		return nil
	}
	for side := range 2 {
		right, other := ir.AsOp(and.Operand(side), ir.LShr), and.Operand(1-side)
		left := ir.AsOp(under(ir.Trunc, other), ir.Shl)
		if right == nil || left == nil {
			continue
		}
		x, y := right.Operand(0), left.Operand(0)
		oneDies := right.HasOneUse() || other.HasOneUse()
		paysForExtension := ir.Value(left) == other || other.HasOneUse() || right.Operand(1).HasOneUse()
		if !ir.IsConstant(x) && !ir.IsConstant(y) && !(oneDies && paysForExtension) {
			continue
		}
		total := c.totalAmount(left, right, left.Type(), 0)
		if total == nil {
			continue
		}
		if x = c.b.Resize(ir.ZExt, x, left.Type(), ""); ir.IsConstant(y) && ir.Value(left) == other {
			y = c.b.Binary(ir.Shl, 0, y, total, "")
		} else {
			x = c.b.Binary(ir.LShr, 0, x, total, "")
		}
		return ir.NewCompare(test.Predicate(), c.b.Binary(ir.And, 0, x, y, ""), ir.Zero(left.Type()))
	}
	return nil
}

// lowBitsOf is a value of which a variable number of low bits are kept.
type lowBitsOf struct {
	x          ir.Value
	by         *ir.Instr // the shift whose amount says how many
	countsKept bool      // the amount is the number of bits that are kept, and not of those that are cleared
}

// maskingOf reads v as the low bits of something.
func maskingOf(v *ir.Instr) (lowBitsOf, bool) {
	if v.Op() == ir.LShr || v.Op() == ir.AShr {
		if up := ir.AsOp(v.Operand(0), ir.Shl); up != nil && up.Operand(1) == v.Operand(1) {
			return lowBitsOf{up.Operand(0), up, false}, true
		}
	}
	for side := 0; side < 2 && v.Op() == ir.And; side++ {
		mask, x := v.Operand(side), v.Operand(1-side)
		if sum := ir.AsOp(mask, ir.Add); sum != nil && isNumberOrPoison(sum.Operand(1), -1) {
			if up := ir.AsOp(sum.Operand(0), ir.Shl); up != nil && isNumberOrPoison(up.Operand(0), 1) {
				return lowBitsOf{x, up, true}, true
			}
		}
		if flip := ir.AsInstr(mask); flip != nil && isNot(flip) {
			if up := ir.AsOp(flip.Operand(0), ir.Shl); up != nil && isNumberOrPoison(up.Operand(0), -1) {
				return lowBitsOf{x, up, true}, true
			}
		}
		if down := ir.AsOp(mask, ir.LShr); down != nil && isNumberOrPoison(down.Operand(0), -1) {
			return lowBitsOf{x, down, false}, true
		}
	}
	return lowBitsOf{}, false
}

func (c *combiner) maskShiftedOut(shift *ir.Instr) ir.Value {
	operand, width := shift.Operand(0), widthOf(shift)
	masked := ir.AsInstr(under(ir.Trunc, operand))
	if masked == nil || (ir.Value(masked) != operand && !operand.HasOneUse()) {
		return nil
	}
	low, ok := maskingOf(masked)
	if !ok {
		return nil
	}
	op, base := ir.Sub, widthOf(masked)
	if low.countsKept {
		op, base = ir.Add, 0
	}
	// The bits of the result that come from those that are kept.
	mask := eachLane(c.combinedAmount(op, shift, low.by), shift.Type(), func(n apint.Int) (apint.Int, bool) {
		isSmall := n.SignificantBits() < 32 && (op == ir.Sub || !n.IsNegative())
		return apint.LowBits(width, min(max(base+int(n.Int64()), 0), width)), isSmall
	})
	if mask == nil {
		return nil
	}
	isNeeded := !isNumberOrPoison(mask, -1)
	if isNeeded && (!masked.HasOneUse() || masked.Op() == ir.AShr) {
		return nil
	}
	unmasked := c.b.Binary(ir.Shl, 0, c.b.Resize(ir.ZExt, low.x, shift.Type(), ""), shift.Operand(1), "")
	if isNeeded {
		return ir.NewBinary(ir.And, unmasked, mask)
	}
	return unmasked
}
