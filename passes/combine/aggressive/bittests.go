package aggressive

// This file shortens chains of ands and ors that only test bits.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/passes/edit"
)

// maxChain is how many operands of one chain are read.
const maxChain = 256

// mergeBitTests turns (x >> 3 | x >> 5) & 1 into (x & 40) != 0, and x >> 3 & x >> 5 & 1 into (x & 40) == 40.
func (c *combiner) mergeBitTests(root *ir.Instr) {
	left, right := root.Operand(0), root.Operand(1)
	testsAll := isOnce(left, ir.And) || isOnce(right, ir.And)
	testsAny := isOnce(left, ir.Or) && ir.IsOne(right)
	if !testsAll && !testsAny {
		return
	}
	chain := root
	if !testsAll {
		chain = ir.AsInstr(left)
	}
	x, mask, keepsLowBit := testedBits(chain)
	if x == nil || (testsAll && !keepsLowBit) {
		return
	}
	b, wanted := edit.Before(root), ir.ConstAP(root.Type(), mask)
	masked := b.Binary(ir.And, 0, x, wanted, "")
	var test ir.Value
	if testsAll {
		test = b.Compare(ir.EQ, masked, wanted, "")
	} else {
		test = b.Compare(ir.NE, masked, ir.Zero(root.Type()), "")
	}
	c.replace(root, b.Cast(ir.ZExt, test, root.Type(), ""), "One mask tests all these bits at once.")
}

func isOnce(v ir.Value, op ir.Opcode) bool { return ir.AsOp(v, op) != nil && v.HasOneUse() }

// testedBits reads a chain of ands, or of ors, of one value x shifted right. The mask has the bits of x
// that reach the lowest place. keepsLowBit says that some "and" clears all the others. If it is no such chain, x is nil.
func testedBits(chain *ir.Instr) (x ir.Value, mask apint.Int, keepsLowBit bool) {
	mask = apint.Zero(chain.Type().Bits())
	work := []ir.Value{chain}
	for i := 0; i < len(work); i++ {
		link := ir.AsOp(work[i], chain.Op())
		switch {
		case i == maxChain:
			return nil, mask, false
		case link != nil && link.Op() == ir.And && ir.IsOne(link.Operand(1)):
			work, keepsLowBit = append(work, link.Operand(0)), true
		case link != nil:
			work = append(work, link.Operand(0), link.Operand(1))
		default:
			source, bit := shifted(work[i], ir.LShr)
			if bit >= mask.Width() || (x != nil && source != x) {
				return nil, mask, false
			}
			x, mask = source, mask.SetBit(bit)
		}
	}
	return x, mask, keepsLowBit
}

// dropShiftsInZeroTest turns (x << n | y) == 0 into (x | y) == 0, if the shift loses no bits.
func (c *combiner) dropShiftsInZeroTest(test *ir.Instr) {
	if !test.Predicate().IsEquality() || !ir.IsZero(test.Operand(1)) || !isOnce(test.Operand(0), ir.Or) {
		return
	}
	if test.Operand(0).Type().IsInt() {
		c.mergeLoads(ir.AsInstr(test.Operand(0))) // which needs the shifts, and gains more
	}
	const maxDepth = 32
	b := edit.Before(test)
	if plain := withoutShifts(b, test.Operand(0), maxDepth); plain != test.Operand(0) {
		c.replace(test, b.Compare(test.Predicate(), plain, test.Operand(1), ""), "Whether any bit is set does not depend on where it is.")
	}
}

// withoutShifts rebuilds a tree of ors without the shifts at its leaves that lose no bits.
func withoutShifts(b edit.Builder, v ir.Value, depth int) ir.Value {
	if !isOnce(v, ir.Or) || depth == 0 {
		return v
	}
	or := ir.AsInstr(v)
	var sides [2]ir.Value
	for i, side := range or.Operands() {
		if shift := ir.AsOp(side, ir.Shl); shift != nil && (shift.Has(ir.NUW) || shift.Has(ir.NSW)) {
			sides[i] = shift.Operand(0)
		} else {
			sides[i] = withoutShifts(b, side, depth-1)
		}
	}
	if sides[0] == or.Operand(0) && sides[1] == or.Operand(1) {
		return v
	}
	return b.Binary(ir.Or, 0, sides[0], sides[1], "")
}
