// Binary operators on integers: what known bits tell about shifts, divisions and masks.

package simplify

import (
	"math/bits"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/rules"
)

func (s simplifier) binary(op ir.Opcode, flags ir.Flags, x, y ir.Value) Result {
	t := x.Type()
	if t.Scalar().IsFloat() {
		return s.floatBinary(op, flags, x, y)
	}
	if c := constants(x, y); c != nil {
		if result := folded(fold.Binary(op, c[0], c[1])); result.Value != nil {
			return result
		}
	}
	if ir.IsPoison(x) || ir.IsPoison(y) {
		return poisoned(t)
	}
	if op.IsCommutative() && ir.IsConstant(x) {
		x, y = y, x
	}
	result := s.lookUp(rules.Operation{Op: op, Flags: flags, Type: t, Operands: [3]ir.Value{x, y}})
	if result.Value == nil {
		result = s.byOpcode(op, flags, x, y)
	}
	if result.Value == nil && op.IsAssociative() {
		result = s.regroup(op, x, y)
	}
	if result.Value == nil {
		result = s.distribute(op, x, y)
	}
	// Adding to or flipping each value of a select or phi keeps them apart, so there is nothing to find.
	if result.Value == nil && op != ir.Add && op != ir.Sub && op != ir.Xor {
		if result = s.binaryOverSelect(op, x, y); result.Value == nil {
			result = s.overPhi(op, 0, x, y)
		}
	}
	if result.Value == nil && s.depth == maxDepth {
		result = s.equalByBranch(op, x, y)
	}
	return result
}

func (s simplifier) byOpcode(op ir.Opcode, flags ir.Flags, x, y ir.Value) Result {
	switch {
	case op.IsShift():
		return s.shift(op, flags, x, y)
	case op.IsIntDivRem():
		return s.division(op, flags, x, y)
	case op == ir.And || op == ir.Or:
		return s.logic(op, x, y)
	case op == ir.Sub:
		if result := s.difference(x, y); result.Value != nil {
			return result
		}
	}
	if inner, ok := s.deeper(); ok && op != ir.Xor && x.Type().Bits() == 1 {
		like := ir.Xor
		if op == ir.Mul {
			like = ir.And
		}
		return by(inner.binary(like, 0, x, y).Value, "arithmetic-on-one-bit", "On one bit, adding or subtracting is xor and multiplying is and, which simplifies here.")
	}
	return Result{}
}

func (s simplifier) shift(op ir.Opcode, flags ir.Flags, x, amount ir.Value) Result {
	t, known := x.Type(), s.q.Known(amount)
	switch {
	case known.UMin().Limit(t.Bits()) == t.Bits():
		return by(ir.Poison(t), "shift-amount-too-large", "The amount is known to be at least the width, which gives poison.")
	case known.MinTrailingZeros() >= bits.Len(uint(t.Bits()-1)):
		return by(x, "shift-amount-is-zero", "The amount is either zero or so large that it gives poison.")
	case op == ir.Shl && flags.Has(ir.NSW):
		before := s.q.Known(x)
		after := before.Shl(known, 0)
		if before.IsNegative() && after.IsNonNegative() || before.IsNonNegative() && after.IsNegative() {
			return by(ir.Poison(t), "shift-changes-sign", "The shift is sure to change the sign, which nsw makes poison.")
		}
	}
	return Result{}
}

func (s simplifier) division(op ir.Opcode, flags ir.Flags, x, y ir.Value) Result {
	t := x.Type()
	if divisor, ok := ir.AsIntOrSplat(y); ok && flags.Has(ir.Exact) && s.q.Known(x).MaxTrailingZeros() < divisor.TrailingZeros() {
		return by(ir.Poison(t), "division-is-not-exact", "The dividend has too few trailing zeros to divide exactly, which gives poison.")
	}
	inner, ok := s.deeper()
	if !ok || !inner.isSmaller(x, y, op == ir.SDiv || op == ir.SRem) {
		return Result{}
	}
	if op == ir.UDiv || op == ir.SDiv {
		x = ir.Zero(t)
	}
	return by(x, "dividend-is-smaller", "The dividend is smaller than the divisor, so the quotient is zero and all of it remains.")
}

// isSmaller compares two magnitudes.
func (s simplifier) isSmaller(x, y ir.Value, signed bool) bool {
	t := x.Type()
	divisor, isConstant := ir.AsIntOrSplat(y)
	if !signed {
		return isConstant && s.q.Known(x).UMax().ULT(divisor) || s.isTrue(ir.ULT, x, y)
	}
	if n, ok := ir.AsIntOrSplat(x); ok && !n.IsSignedMin() &&
		(s.isTrue(ir.SLT, y, ir.ConstAP(t, n.Abs().Neg())) || s.isTrue(ir.SGT, y, ir.ConstAP(t, n.Abs()))) {
		return true
	}
	if isConstant && divisor.IsSignedMin() {
		return s.isTrue(ir.NE, x, y)
	}
	return isConstant && s.isTrue(ir.SGT, x, ir.ConstAP(t, divisor.Abs().Neg())) && s.isTrue(ir.SLT, x, ir.ConstAP(t, divisor.Abs()))
}

func (s simplifier) isTrue(p ir.Predicate, x, y ir.Value) bool {
	return ir.IsOne(s.compare(p, 0, x, y).Value)
}

// equalByBranch uses the branch into the block, if that has tested the operands for equality.
func (s simplifier) equalByBranch(op ir.Opcode, x, y ir.Value) Result {
	if op.IsShift() || op == ir.Add || op == ir.Mul {
		return Result{}
	}
	if equal, decided := s.q.CompareImpliedByBranch(ir.EQ, x, y); !equal || !decided {
		return Result{}
	}
	same := s.lookUp(rules.Operation{Op: op, Type: x.Type(), Operands: [3]ir.Value{y, y}})
	return by(same.Value, "operands-tested-equal", "This block runs only when the two operands are equal.")
}

// maskedField handles "(high << n | low) & mask", where the mask keeps one field and drops the other.
func (s simplifier) maskedField(x, y ir.Value) Result {
	mask, isConstant := ir.AsIntOrSplat(y)
	fields := ir.AsOp(x, ir.Or)
	for i := 0; isConstant && fields != nil && i < 2; i++ {
		high, low := ir.AsOp(fields.Operand(i), ir.Shl), fields.Operand(1-i)
		if high == nil || !high.Has(ir.NUW) || !ir.IsConstant(high.Operand(1)) {
			continue
		}
		for _, pair := range [2][2]ir.Value{{high, low}, {low, high}} {
			if s.q.MaskedIsZero(pair[0], mask.Not()) && s.q.MaskedIsZero(pair[1], mask) {
				return by(pair[0], "mask-selects-field", "The mask keeps one of the two fields whole, and drops the other.")
			}
		}
	}
	return Result{}
}
