// Simplifying an expression on the assumption that some value in it equals another.

package simplify

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

type replacement struct{ old, equal ir.Value }

type substitution struct {
	pairs     []replacement
	mayRefine bool
	promising *[]*ir.Instr // if set, poison flags are ignored, and the instructions that have them are listed here
}

// Assuming simplifies v for a place where old equals another value.
func Assuming(v, old, equal ir.Value, q facts.Query) ir.Value {
	return start(&q, nil).substitute(v, substitution{pairs: []replacement{{old, equal}}, mayRefine: true})
}

// ExactlyAssuming is Assuming, but v is no more poisonous than the result, once the instructions that are
// listed have lost their poison flags.
func ExactlyAssuming(v, old, equal ir.Value, q facts.Query) (result ir.Value, promising []*ir.Instr) {
	result = start(&q, nil).substitute(v, substitution{pairs: []replacement{{old, equal}}, promising: &promising})
	return result, promising
}

func (s simplifier) substitute(v ir.Value, sub substitution) ir.Value {
	for _, pair := range sub.pairs {
		if v == pair.old {
			if ir.IsConstant(v) || ir.IsConstant(pair.equal) && !s.q.NotUndef(pair.equal) {
				return nil
			}
			return pair.equal
		}
	}
	in := ir.AsInstr(v)
	s, ok := s.deeper()
	if !ok || in == nil || !canSubstituteIn(in, sub.pairs[0].old.Type().IsVector()) {
		return nil
	}
	s.keepsUndef = s.keepsUndef || !sub.mayRefine
	var operands []ir.Value
	for i, operand := range in.Operands() {
		if changed := s.substitute(operand, sub); changed != nil && changed != operand {
			if operands == nil {
				operands = in.OperandValues()
			}
			operands[i] = changed
		}
	}
	switch {
	case operands == nil || s.keepsUndef && slices.ContainsFunc(operands, ir.IsUndefOrPoison):
		return nil
	case !sub.mayRefine:
		return sub.exactly(in, operands)
	}
	if result := s.instr(in, operands).Value; result != v {
		return result
	}
	return nil
}

// canSubstituteIn reports whether an equality that holds now, in some lanes, holds for an instruction's operands too.
func canSubstituteIn(in *ir.Instr, byLane bool) bool {
	switch op := in.Op(); {
	case op == ir.Phi: // its operands may be those of an earlier iteration
		return false
	case op == ir.Freeze || op.IsCall() && in.Intrinsic() == intrinsic.IsConstant:
		return false
	case byLane && op.IsCall():
		return in.Type().IsVector() && in.Intrinsic().IsLanewise()
	case byLane:
		return in.Type().IsVector() && op != ir.ShuffleVector && op != ir.BitCast && op != ir.InsertElement
	}
	return true
}

// exactly applies the few folds that keep poison as it is.
func (sub substitution) exactly(in *ir.Instr, operands []ir.Value) ir.Value {
	if in.Op().IsBinary() && in.Type().Scalar().IsInt() {
		if result := sub.exactBinary(in, operands[0], operands[1]); result != nil {
			return result
		}
	}
	if in.Op() == ir.GetElementPtr && len(operands) == 2 && ir.IsZero(operands[1]) && operands[0].Type() == in.Type() {
		return operands[0]
	}
	c := constants(operands...)
	if c == nil {
		return nil
	}
	mayBePoison := facts.CanCreatePoison(in, false)
	if in.IsCall() && in.Intrinsic() == intrinsic.Abs {
		n, ok := ir.AsIntOrSplat(c[0])
		mayBePoison = mayBePoison && (!ok || n.IsSignedMin())
	}
	if sub.promising != nil && !mayBePoison && in.Op().IsBinary() && in.Type().Scalar().IsInt() {
		*sub.promising = append(*sub.promising, in)
		return fold.Binary(in.Op(), c[0], c[1])
	}
	result := fold.Instr(in, c)
	if result == nil || mayBePoison || mayVary(in, result) || facts.HasPoisonPromises(in) {
		return nil
	}
	return result
}

// mayVary reports whether an instruction could give another float at run time than it folds to.
func mayVary(in *ir.Instr, result ir.Constant) bool {
	if !in.Type().Scalar().IsFloat() {
		return false
	}
	isLibrary := in.IsCall() && in.Intrinsic() != intrinsic.FAbs && in.Intrinsic() != intrinsic.CopySign
	return isLibrary || in.Flags()&ir.FastMath&^ir.PoisonFlags != 0 || !(facts.Query{}).FloatIsNever(result, apfloat.AnyNaN)
}

func (sub substitution) exactBinary(in *ir.Instr, x, y ir.Value) ir.Value {
	op, t := in.Op(), in.Type()
	identity, absorber := fold.Identity(op, t), fold.Absorber(op, t)
	switch {
	case identity != nil && y == identity:
		return x
	case identity != nil && x == identity && op.IsCommutative():
		return y
	case x == y && (op == ir.And || op == ir.Or) && !in.Has(ir.Disjoint):
		return x
	}
	// What has been compared is not poison, or else the comparison's user is poison anyway.
	for _, pair := range sub.pairs {
		if x == y && x == pair.equal && (op == ir.Sub || op == ir.Xor) {
			return ir.Zero(t)
		}
		if absorber != nil && (x == absorber || y == absorber) && facts.ImpliesPoison(in, pair.old) {
			return absorber
		}
	}
	return nil
}
