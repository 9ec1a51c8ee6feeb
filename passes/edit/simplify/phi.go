// Phis, and operations on a phi or a select that come to the same on each of its values.

package simplify

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
)

func oneValue(v ir.Value) Result {
	return by(v, "phi-of-one-value", "Every path that brings a defined value brings the same one.")
}

func (s simplifier) phi(phi *ir.Instr, incoming []ir.Value) Result {
	isOwn := len(incoming) == phi.NumOperands() && phi.Block() != nil
	for i := 0; isOwn && i < len(incoming); i++ {
		isOwn = incoming[i] == phi.Operand(i)
	}
	if isOwn {
		return oneValue(s.q.PhiValue(phi))
	}
	return oneValue(commonOver(phi, func(i int) ir.Value { return incoming[i] }))
}

// commonOver returns what f gives for every entry of a phi other than the phi itself, or nil.
func commonOver(phi *ir.Instr, f func(entry int) ir.Value) (common ir.Value) {
	for i, v := range phi.Operands() {
		if v == phi {
			continue
		}
		result := f(i)
		if result == nil || common != nil && result != common {
			return nil
		}
		common = result
	}
	return common
}

// precedes reports whether a value is computed before a phi's block is entered, on every path.
func (s simplifier) precedes(v ir.Value, phi *ir.Instr) bool {
	in := ir.AsInstr(v)
	switch {
	case in == nil:
		return true
	case in.Block() == nil || phi.Block() == nil || in.Block() == phi.Block():
		return false
	case s.q.Dom != nil:
		return s.q.Dom.AvailableIn(in, phi.Block())
	}
	return in.Block().IsEntry() && !in.IsTerminator()
}

// overPhi tries a binary operator or a comparison on each value that a phi among its operands may have.
func (s simplifier) overPhi(op ir.Opcode, p ir.Predicate, x, y ir.Value) Result {
	phi, other := ir.AsOp(x, ir.Phi), y
	if phi == nil {
		phi, other = ir.AsOp(y, ir.Phi), x
	}
	s, ok := s.deeper()
	if phi == nil || !ok || !s.precedes(other, phi) {
		return Result{}
	}
	common := commonOver(phi, func(i int) ir.Value {
		if x == phi {
			return s.leaving(phi.IncomingBlock(i), op, p, phi.Operand(i), y)
		}
		return s.leaving(phi.IncomingBlock(i), op, p, x, phi.Operand(i))
	})
	return by(common, "same-on-every-path", "The result is the same whichever value the phi brings.")
}

// leaving simplifies a binary operator or a comparison at the end of a block.
func (s simplifier) leaving(b *ir.Block, op ir.Opcode, p ir.Predicate, x, y ir.Value) ir.Value {
	atEnd := s.q.At(b.Terminator())
	s.q = &atEnd
	if op.IsCompare() {
		return s.compare(p, 0, x, y).Value
	}
	return s.binary(op, 0, x, y).Value
}

func sameForBothArms(v ir.Value) Result {
	return by(v, "same-for-both-arms", "The result is known whichever value the select chooses.")
}

func (s simplifier) binaryOverSelect(op ir.Opcode, x, y ir.Value) Result {
	choice := ir.AsOp(x, ir.Select)
	if choice == nil {
		choice = ir.AsOp(y, ir.Select)
	}
	s, ok := s.deeper()
	if choice == nil || !ok {
		return Result{}
	}
	var results [2]ir.Value
	var operands [2][2]ir.Value
	for i := range results {
		if operands[i] = [2]ir.Value{x, choice.Operand(1 + i)}; x == choice {
			operands[i] = [2]ir.Value{choice.Operand(1 + i), y}
		}
		results[i] = s.binary(op, 0, operands[i][0], operands[i][1]).Value
	}
	switch {
	case results[0] == results[1]:
		return sameForBothArms(results[0])
	case results[0] == choice.Operand(1) && results[1] == choice.Operand(2):
		return sameForBothArms(choice)
	}
	for i, result := range results {
		other := results[1-i]
		if result != nil && s.isUndef(other) && (ir.IsPoison(other) || s.q.NotPoison(result)) {
			return sameForBothArms(result)
		}
		// One arm may simplify to the very instruction that the other arm would need.
		if in := ir.AsOp(result, op); in != nil && other == nil && in.Flags()&ir.PoisonFlags == 0 {
			a, b := operands[1-i][0], operands[1-i][1]
			if in.Operand(0) == a && in.Operand(1) == b || op.IsCommutative() && in.Operand(0) == b && in.Operand(1) == a {
				return sameForBothArms(in)
			}
		}
	}
	return Result{}
}

func (s simplifier) compareOverSelect(p ir.Predicate, x, y ir.Value) Result {
	if ir.AsOp(x, ir.Select) == nil {
		p, x, y = p.Swapped(), y, x
	}
	choice := ir.AsOp(x, ir.Select)
	s, ok := s.deeper()
	if choice == nil || !ok {
		return Result{}
	}
	condition := choice.Operand(0)
	inArm := func(arm ir.Value, conditionIs bool) ir.Value {
		result := s.compare(p, 0, arm, y).Value
		if result == condition || result == nil && isComparison(condition, p, arm, y) {
			return ir.ConstBool(condition.Type(), conditionIs)
		}
		return result
	}
	ifTrue := inArm(choice.Operand(1), true)
	if ifTrue == nil {
		return Result{}
	}
	// Turning the select into and or or must not let more poison through.
	switch ifFalse := inArm(choice.Operand(2), false); {
	case ifFalse == ifTrue:
		return sameForBothArms(ifTrue)
	case ifFalse == nil || condition.Type() != ifTrue.Type():
	case ir.IsZero(ifFalse) && (ir.IsOne(ifTrue) || facts.ImpliesPoison(ifTrue, condition)):
		return sameForBothArms(s.binary(ir.And, 0, condition, ifTrue).Value)
	case ir.IsOne(ifTrue) && facts.ImpliesPoison(ifFalse, condition):
		return sameForBothArms(s.binary(ir.Or, 0, condition, ifFalse).Value)
	case ir.IsZero(ifTrue) && ir.IsOne(ifFalse):
		return sameForBothArms(s.binary(ir.Xor, 0, condition, ifFalse).Value)
	}
	return Result{}
}

// isComparison reports whether v is "x p y", written either way round.
func isComparison(v ir.Value, p ir.Predicate, x, y ir.Value) bool {
	in := ir.AsOp(v, p.Op())
	return in != nil && (in.Predicate() == p && in.Operand(0) == x && in.Operand(1) == y ||
		in.Predicate() == p.Swapped() && in.Operand(0) == y && in.Operand(1) == x)
}
