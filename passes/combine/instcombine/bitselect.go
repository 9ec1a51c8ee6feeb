// Selects on one bit of a value, whose arms differ in one bit.

package instcombine

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
)

// testedBit is a condition that asks for one bit of a value.
type testedBit struct {
	x         ir.Value
	place     int
	needsMask bool // x may have other bits
	setArm    int  // the arm that a select takes if the bit is set
}

func testedBitOf(cond ir.Value) (testedBit, bool) {
	if low := ir.AsOp(cond, ir.Trunc); low != nil {
		return testedBit{low.Operand(0), 0, !low.Has(ir.NUW), 1}, true
	}
	test := ir.AsOp(cond, ir.ICmp)
	if test == nil || !isInteger(test.Operand(0)) {
		return testedBit{}, false
	}
	x, bound, p, setArm := test.Operand(0), test.Operand(1), test.Predicate(), 2
	if p == ir.NE || p == ir.SLT {
		setArm = 1
	}
	if _, mask, masked := ir.WithConstant(x, ir.And); masked && p.IsEquality() {
		return testedBit{x, mask.Log2(), false, setArm}, mask.IsPowerOf2() && isNumberOrPoison(bound, 0)
	}
	sign := widthOf(x) - 1
	if low := ir.AsOp(x, ir.Trunc); low != nil {
		x = low.Operand(0)
	}
	return testedBit{x, sign, true, setArm}, (p == ir.SLT && ir.IsZero(bound)) || (p == ir.SGT && ir.IsAllOnes(bound))
}

// moveCost counts the instructions that moveBit adds.
func (t testedBit) moveCost(to *ir.Type, place int, flipped bool) int {
	return countTrue(t.needsMask, t.place != place, t.x.Type() != to, flipped)
}

func countTrue(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}

// moveBit builds a value that has only the tested bit, or its opposite, at some place.
func (c *combiner) moveBit(t testedBit, to *ir.Type, place int, flipped bool) ir.Value {
	v := t.x
	if t.needsMask {
		v = c.b.Binary(ir.And, 0, v, ir.ConstAP(v.Type(), apint.OneBit(widthOf(v), t.place)), "")
	}
	if place < t.place {
		v = c.b.Binary(ir.LShr, 0, v, ir.ConstInt(v.Type(), int64(t.place-place)), "")
	}
	v = c.b.Resize(ir.ZExt, v, to, "")
	if place > t.place {
		v = c.b.Binary(ir.Shl, 0, v, ir.ConstInt(to, int64(place-t.place)), "")
	}
	if flipped {
		v = c.b.Binary(ir.Xor, 0, v, ir.ConstAP(to, apint.OneBit(widthOf(v), place)), "")
	}
	return v
}

func (c *combiner) selectMovesBit(choice *ir.Instr) ir.Value {
	cond, to := choice.Operand(0), choice.Type()
	t, ok := testedBitOf(cond)
	if !ok || !isInteger(choice) || cond.Type().IsVector() != to.IsVector() {
		return nil
	}
	if v := c.bitBetweenConstants(choice, t); v != nil {
		return v
	}
	for arm := 1; arm <= 2; arm++ {
		step, base := ir.AsInstr(choice.Operand(arm)), choice.Operand(3-arm)
		if step == nil || !step.Op().IsBinary() || step.Operand(0) != base {
			continue
		}
		k, isConstant := ir.AsIntOrSplat(step.Operand(1))
		identity := fold.Identity(step.Op(), to)
		if !isConstant || !k.IsPowerOf2() || identity == nil || !ir.IsZero(identity) {
			continue
		}
		if flipped := arm != t.setArm; t.moveCost(to, k.Log2(), flipped) <= countTrue(cond.HasOneUse(), step.HasOneUse()) {
			return ir.NewBinary(step.Op(), base, c.moveBit(t, to, k.Log2(), flipped)).AddFlags(step.Flags())
		}
	}
	return nil
}

func (c *combiner) bitBetweenConstants(choice *ir.Instr, t testedBit) ir.Value {
	ifSet, setOK := ir.AsIntOrSplat(choice.Operand(t.setArm))
	ifClear, clearOK := ir.AsIntOrSplat(choice.Operand(3 - t.setArm))
	if !setOK || !clearOK || !ifSet.Xor(ifClear).IsPowerOf2() {
		return nil
	}
	to, place := choice.Type(), ifSet.Xor(ifClear).Log2()
	saved := countTrue(true, choice.Operand(0).HasOneUse())
	if ifSet.IsZero() || ifClear.IsZero() {
		if t.moveCost(to, place, ifSet.IsZero()) > saved {
			return nil
		}
		return c.moveBit(t, to, place, ifSet.IsZero())
	}
	if t.x.Type() != to || t.place != place || t.moveCost(to, place, true) > saved {
		return nil
	}
	return ir.NewBinary(ir.Xor, c.moveBit(t, to, place, false), ir.ConstAP(to, ifClear))
}
