// Small questions about the shape of values, which many peepholes ask.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
)

// once returns v if it is an instruction with this opcode and one use, or nil.
func once(v ir.Value, op ir.Opcode) *ir.Instr {
	if in := ir.AsOp(v, op); in != nil && in.HasOneUse() {
		return in
	}
	return nil
}

// callOf returns v if it is a call of this intrinsic, or nil.
func callOf(v ir.Value, id intrinsic.ID) *ir.Instr {
	if in := ir.AsOp(v, ir.Call); in != nil && in.Intrinsic() == id {
		return in
	}
	return nil
}

// isInteger and isBoolean look through vectors.
func isInteger(v ir.Value) bool { return v.Type().Scalar().IsInt() }
func isBoolean(v ir.Value) bool { return v.Type().Scalar().IsBool() }

// widthOf is the number of bits in an integer, or in each lane of a vector.
func widthOf(v ir.Value) int { return v.Type().Scalar().Bits() }

// hasOneUser reports whether all uses of v, of which there is at least one, are by one instruction.
func hasOneUser(v ir.Value) bool {
	first := v.FirstUse()
	for u := first; u != nil; u = u.Next() {
		if u.User() != first.User() {
			return false
		}
	}
	return first != nil
}

// flagIf returns the flags if a condition holds, and otherwise none.
func flagIf(holds bool, flags ir.Flags) ir.Flags {
	if holds {
		return flags
	}
	return 0
}

func isImmediate(v ir.Value) bool { return facts.IsImmediate(v) }

// hasOperands reports whether the first two operands are x and y, in either order.
func hasOperands(in *ir.Instr, x, y ir.Value) bool {
	a, b := in.Operand(0), in.Operand(1)
	return (a == x && b == y) || (a == y && b == x)
}

// eachLane computes a constant of some type from the lanes of another, or returns nil if that fails for any. Poison stays poison.
func eachLane(k *ir.Const, t *ir.Type, compute func(apint.Int) (apint.Int, bool)) ir.Constant {
	if k == nil {
		return nil
	}
	if n, ok := ir.AsIntOrSplat(k); ok {
		if n, ok = compute(n); ok {
			return ir.ConstAP(t, n)
		}
		return nil
	}
	if k.Kind() != ir.AggregateConst {
		return nil
	}
	lanes := make([]ir.Constant, k.NumOperands())
	for i, lane := range k.Operands() {
		if lanes[i] = ir.Poison(t.Elem()); !ir.IsPoison(lane) {
			lanes[i] = eachLane(ir.AsConst(lane), t.Elem(), compute)
		}
		if lanes[i] == nil {
			return nil
		}
	}
	return ir.Aggregate(t, lanes)
}

// under returns the operand of v if v has this opcode, or else v.
func under(op ir.Opcode, v ir.Value) ir.Value {
	if in := ir.AsOp(v, op); in != nil {
		return in.Operand(0)
	}
	return v
}

// isNumberOrPoison reports whether v is a constant with this number in every lane that is not poison.
func isNumberOrPoison(v ir.Value, n int64) bool {
	isIt := func(k apint.Int) (apint.Int, bool) { return k, k == apint.NewSigned(k.Width(), n) }
	return eachLane(ir.AsConst(v), v.Type(), isIt) != nil
}

func isNot(in *ir.Instr) bool { return in.Op() == ir.Xor && isNumberOrPoison(in.Operand(1), -1) }

// withLanesDefined fills the lanes of a vector that are undef or poison.
func withLanesDefined(vector *ir.Const, filler ir.Constant) ir.Constant {
	lanes := slices.Clone(vector.Operands())
	for i, lane := range lanes {
		if ir.IsUndefOrPoison(lane) {
			lanes[i] = filler
		}
	}
	return ir.Aggregate(vector.Type(), lanes)
}
