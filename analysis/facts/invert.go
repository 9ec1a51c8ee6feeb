// Whether the complement of a value is as cheap as the value.

package facts

import (
	"github.com/optplay/optplay/ir"
)

const maxInvertDepth = 6

// IsImmediate reports whether v is a constant that depends on no address.
func IsImmediate(v ir.Value) bool {
	k := ir.AsConst(v)
	return k != nil && k.Kind() != ir.ExprConst && !k.MentionsGlobal()
}

// CanInvert reports whether ~v costs no more than v, and whether it even removes a not.
// The old v dies only if allUses is set.
func CanInvert(v ir.Value, allUses bool) (free, removesNot bool) { return canInvertAt(v, allUses, 0) }

func canInvertAt(v ir.Value, allUses bool, depth int) (free, removesNot bool) {
	in := ir.AsInstr(v)
	switch {
	case Not(v) != nil:
		return true, true
	case IsImmediate(v):
		return true, false
	case in == nil || !allUses || depth >= maxInvertDepth:
		return false, false
	case in.Op().IsCompare():
		return true, false
	}
	operands := InvertedOperands(in, depth)
	for _, i := range operands {
		operand := in.Operand(i)
		free, removes := canInvertAt(operand, operand.HasOneUse() && in.Op() != ir.Phi, depth+1)
		if !free || in.Op() == ir.Phi && Not(operand) == v {
			return false, false
		}
		removesNot = removesNot || removes
	}
	return len(operands) > 0, removesNot
}

// InvertedOperands lists the operands that must be inverted to invert an instruction that lies so deep in an expression.
func InvertedOperands(in *ir.Instr, depth int) []int {
	switch in.Op() {
	case ir.Add, ir.Xor:
		if free, _ := canInvertAt(in.Operand(1), in.Operand(1).HasOneUse(), depth+1); free {
			return []int{1}
		}
		return []int{0}
	case ir.Sub, ir.AShr, ir.SExt, ir.Trunc:
		return []int{0}
	case ir.ZExt:
		if in.Has(ir.NonNeg) {
			return []int{0}
		}
	case ir.And, ir.Or:
		return []int{0, 1}
	case ir.Select:
		if _, _, ok := LogicalAnd(in); ok {
			return []int{0, 1}
		}
		if _, _, ok := LogicalOr(in); ok {
			return []int{0, 2}
		}
		return []int{1, 2}
	case ir.Phi:
		all := make([]int, in.NumOperands())
		for i := range all {
			all[i] = i
		}
		return all
	}
	if _, isExtreme := MinMaxPredicate(in.Intrinsic()); isExtreme {
		return []int{0, 1}
	}
	return nil
}
