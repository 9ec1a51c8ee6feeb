// Idioms that take more than an opcode to recognise.

package facts

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// Not returns x if v is "xor x, -1", or nil.
func Not(v ir.Value) ir.Value {
	if in := ir.AsOp(v, ir.Xor); in != nil {
		for i := range 2 {
			if ir.IsAllOnes(in.Operand(1 - i)) {
				return in.Operand(i)
			}
		}
	}
	return nil
}

// Negated returns x if v is "sub 0, x", or nil.
func Negated(v ir.Value) ir.Value {
	if in := ir.AsOp(v, ir.Sub); in != nil && ir.IsZero(in.Operand(0)) {
		return in.Operand(1)
	}
	return nil
}

// areNegations reports whether x is -y: one negates the other, or they are a-b and b-a.
func areNegations(x, y ir.Value) bool {
	a, b := ir.AsOp(x, ir.Sub), ir.AsOp(y, ir.Sub)
	return Negated(x) == y || Negated(y) == x ||
		a != nil && b != nil && a.Operand(0) == b.Operand(1) && a.Operand(1) == b.Operand(0)
}

// LogicalAnd takes apart "and x, y" or "select x, y, false" on booleans.
func LogicalAnd(v ir.Value) (x, y ir.Value, ok bool) {
	in := ir.AsInstr(v)
	if in == nil || !in.Type().Scalar().IsBool() {
		return nil, nil, false
	}
	if in.Op() == ir.And || in.Op() == ir.Select && in.Operand(0).Type() == in.Type() && ir.IsZero(in.Operand(2)) {
		return in.Operand(0), in.Operand(1), true
	}
	return nil, nil, false
}

// LogicalOr takes apart "or x, y" or "select x, true, y" on booleans.
func LogicalOr(v ir.Value) (x, y ir.Value, ok bool) {
	in := ir.AsInstr(v)
	switch {
	case in == nil || !in.Type().Scalar().IsBool():
	case in.Op() == ir.Or:
		return in.Operand(0), in.Operand(1), true
	case in.Op() == ir.Select && in.Operand(0).Type() == in.Type() && ir.IsOne(in.Operand(1)):
		return in.Operand(0), in.Operand(2), true
	}
	return nil, nil, false
}

// otherOperand returns y if v is "x op y" or, where that is the same, "y op x". Else it returns nil.
func otherOperand(v ir.Value, op ir.Opcode, x ir.Value) ir.Value {
	switch in := ir.AsOp(v, op); {
	case in == nil || !op.IsBinary():
	case in.Operand(0) == x:
		return in.Operand(1)
	case in.Operand(1) == x && op.IsCommutative():
		return in.Operand(0)
	}
	return nil
}

// asIntrinsic returns v if it calls this intrinsic, or nil.
func asIntrinsic(v ir.Value, id intrinsic.ID) *ir.Instr {
	if in := ir.AsOp(v, ir.Call); in != nil && in.Intrinsic() == id {
		return in
	}
	return nil
}

// asSum returns v if it is an add or an "or disjoint", with the promises that it keeps as an add.
func asSum(v ir.Value) (*ir.Instr, ir.Flags) {
	switch in := ir.AsInstr(v); {
	case in == nil:
	case in.Op() == ir.Add:
		return in, in.Flags()
	case in.Op() == ir.Or && in.Has(ir.Disjoint):
		return in, ir.NUW | ir.NSW
	}
	return nil, 0
}

// SplitOffset writes an integer as base + offset, and says which of nuw and nsw that addition keeps.
func SplitOffset(v ir.Value) (base ir.Value, offset apint.Int, flags ir.Flags) {
	if sum, flags := asSum(v); sum != nil {
		if c, ok := ir.AsIntOrSplat(sum.Operand(1)); ok {
			return sum.Operand(0), c, flags
		}
	}
	return v, apint.Zero(widthOf(v)), ir.NUW | ir.NSW
}

// Recurrence recognises a phi that merges start with step, which is "phi op stride" or "stride op phi".
func Recurrence(phi *ir.Instr) (step *ir.Instr, start, stride ir.Value, ok bool) {
	if phi.Op() != ir.Phi || phi.NumOperands() != 2 {
		return nil, nil, nil, false
	}
	for i := range 2 {
		step := ir.AsInstr(phi.Operand(i))
		if step == nil || !step.Op().IsBinary() {
			continue
		}
		for j := range 2 {
			if step.Operand(j) == ir.Value(phi) {
				return step, phi.Operand(1 - i), step.Operand(1 - j), true
			}
		}
	}
	return nil, nil, nil, false
}

// SelectPattern is what a select of integers computes, said as an intrinsic.
type SelectPattern struct {
	ID      intrinsic.ID // SMin, SMax, UMin, UMax, Abs or None
	X, Y    ir.Value     // the arguments; for Abs, Y is the negation of X
	Negated bool         // the select gives -abs(X)
}

// MatchSelect recognises a select that picks the lesser or the greater of two values, or a magnitude.
func MatchSelect(v ir.Value) SelectPattern {
	sel := ir.AsOp(v, ir.Select)
	if sel == nil {
		return SelectPattern{}
	}
	return MatchArms(sel.Operand(0), sel.Operand(1), sel.Operand(2))
}

// MatchArms is MatchSelect for a select that has not been built.
func MatchArms(cond, ifTrue, ifFalse ir.Value) SelectPattern {
	cmp := ir.AsOp(cond, ir.ICmp)
	if cmp == nil || cmp.Predicate().IsEquality() || !ifTrue.Type().Scalar().IsInt() {
		return SelectPattern{}
	}
	for i := range 2 {
		p, x, bound := cmp.Predicate(), cmp.Operand(i), cmp.Operand(1-i)
		if i == 1 {
			p = p.Swapped()
		}
		var pattern SelectPattern
		if x == ifTrue {
			pattern = matchChoice(p, x, bound, ifFalse)
		} else if x == ifFalse {
			pattern = matchChoice(p.Inverse(), x, bound, ifTrue)
		}
		if pattern.ID != intrinsic.None {
			return pattern
		}
	}
	return SelectPattern{}
}

// matchChoice recognises "x p bound ? x : other".
func matchChoice(p ir.Predicate, x, bound, other ir.Value) SelectPattern {
	if bound == other {
		return SelectPattern{ID: minMaxFor(p), X: x, Y: other}
	}
	limit, ok := ir.AsIntOrSplat(bound)
	if !ok {
		return SelectPattern{}
	}
	chosen := apint.ExactRegion(fold.Pred(p), limit)
	// Where the two arms are equal, it does not matter which is chosen.
	chooses := func(p ir.Predicate, c apint.Int) bool {
		return chosen == apint.ExactRegion(fold.Pred(p.Strict()), c) || chosen == apint.ExactRegion(fold.Pred(p.NonStrict()), c)
	}
	if c, ok := ir.AsIntOrSplat(other); ok {
		for _, order := range [...]ir.Predicate{p, ir.SLT, ir.SGT, ir.ULT, ir.UGT} {
			if chooses(order, c) {
				return SelectPattern{ID: minMaxFor(order), X: x, Y: other}
			}
		}
	}
	if zero := apint.Zero(limit.Width()); areNegations(x, other) && (chooses(ir.SGT, zero) || chooses(ir.SLT, zero)) {
		negated := !chooses(ir.SGT, zero)
		if Negated(x) == other {
			x, other = other, x
		}
		return SelectPattern{ID: intrinsic.Abs, X: x, Y: other, Negated: negated}
	}
	return SelectPattern{}
}

func minMaxFor(p ir.Predicate) intrinsic.ID {
	switch p.Strict() {
	case ir.SLT:
		return intrinsic.SMin
	case ir.SGT:
		return intrinsic.SMax
	case ir.ULT:
		return intrinsic.UMin
	}
	return intrinsic.UMax
}

// MinMaxPredicate is the strict comparison that is true when llvm.smin, smax, umin or umax prefers
// its first argument. It reports false for any other intrinsic.
func MinMaxPredicate(id intrinsic.ID) (ir.Predicate, bool) {
	switch id {
	case intrinsic.SMin:
		return ir.SLT, true
	case intrinsic.SMax:
		return ir.SGT, true
	case intrinsic.UMin:
		return ir.ULT, true
	case intrinsic.UMax:
		return ir.UGT, true
	}
	return 0, false
}

// MinMax recognises a minimum or a maximum, written as an intrinsic or as a select.
func MinMax(v ir.Value) (id intrinsic.ID, x, y ir.Value, ok bool) {
	if ir.AsOp(v, ir.Select) == nil && ir.AsOp(v, ir.Call) == nil {
		return intrinsic.None, nil, nil, false
	}
	pattern := MatchSelect(v)
	if call := ir.AsOp(v, ir.Call); call != nil && call.NumArgs() == 2 {
		pattern = SelectPattern{ID: call.Intrinsic(), X: call.Operand(0), Y: call.Operand(1)}
	}
	_, ok = MinMaxPredicate(pattern.ID)
	return pattern.ID, pattern.X, pattern.Y, ok
}

// OverflowPart recognises an extractvalue of a with.overflow intrinsic: field 0 is the result, and
// field 1 the overflow bit. It returns nil for anything else.
func OverflowPart(v ir.Value, field int) *ir.Instr {
	if extract := ir.AsOp(v, ir.ExtractValue); extract != nil && extract.Indices()[0] == field {
		if call := ir.AsOp(extract.Operand(0), ir.Call); call != nil {
			if _, _, ok := fold.OverflowOp(call.Intrinsic()); ok {
				return call
			}
		}
	}
	return nil
}
