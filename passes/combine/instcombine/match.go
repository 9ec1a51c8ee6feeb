// Small questions about the shape of values, which many peepholes ask.

package instcombine

import (
	"github.com/optplay/optplay/ir"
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

// isImmediate reports whether v is a constant that depends on no address.
func isImmediate(v ir.Value) bool {
	k := ir.AsConst(v)
	return k != nil && k.Kind() != ir.ExprConst && !k.MentionsGlobal()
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
