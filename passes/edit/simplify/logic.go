// And and or of conditions, one of which says something about the other.

package simplify

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
)

func (s simplifier) logic(op ir.Opcode, x, y ir.Value) Result {
	if op == ir.And {
		if result := s.maskedField(x, y); result.Value != nil {
			return result
		}
	}
	if result := s.logicOfCasts(op, x, y); result.Value != nil || x.Type().Bits() != 1 {
		return result
	}
	for _, try := range [...]func(op ir.Opcode, a, b ir.Value) Result{
		s.logicByImplication, s.logicOfRanges, s.logicUnderEquality, s.logicOfOverflow,
	} {
		if result := try(op, x, y); result.Value != nil {
			return result
		}
		if result := try(op, y, x); result.Value != nil {
			return result
		}
	}
	return Result{}
}

// logicOfCasts looks through the same extension of two comparisons, for a constant answer.
func (s simplifier) logicOfCasts(op ir.Opcode, x, y ir.Value) Result {
	a, b := ir.AsInstr(x), ir.AsInstr(y)
	if a == nil || b == nil || a.Op() != b.Op() || a.Op() != ir.ZExt && a.Op() != ir.SExt && a.Op() != ir.BitCast {
		return Result{}
	}
	left, right := ir.AsInstr(a.Operand(0)), ir.AsInstr(b.Operand(0))
	if left == nil || right == nil || !left.Op().IsCompare() || left.Op() != right.Op() || left.Type() != right.Type() {
		return Result{}
	}
	result := s.binary(op, 0, left, right)
	if c := ir.AsConst(result.Value); c != nil {
		return by(fold.Cast(a.Op(), c, x.Type()), result.Name, result.Sentence)
	}
	return Result{}
}

// The folds below look at b only in the case where a does not settle the answer: where a is true for
// an and, and where it is false for an or.

func (simplifier) logicByImplication(op ir.Opcode, a, b ir.Value) Result {
	open := op == ir.And
	switch holds, decided := facts.Implies(a, open, b); {
	case !decided:
		return Result{}
	case holds == open:
		return by(a, "condition-implies-other", "Wherever one condition leaves the answer open, it has already decided the other.")
	}
	return by(ir.ConstBool(a.Type(), !open), "conditions-exclude-each-other", "Wherever one condition leaves the answer open, the other settles it.")
}

// logicOfRanges handles two tests of one value against constants, each perhaps after an addition.
func (simplifier) logicOfRanges(op ir.Opcode, a, b ir.Value) Result {
	open := op == ir.And
	x, first, ok := testedRange(a, open)
	y, second, alsoOK := testedRange(b, open)
	if ok && alsoOK && x == y && !first.Overlaps(second) {
		return by(ir.ConstBool(a.Type(), !open), "ranges-exclude-each-other", "No value lies in the ranges of both tests.")
	}
	return Result{}
}

// testedRange returns a range that holds some value wherever a condition has the given outcome.
func testedRange(condition ir.Value, outcome bool) (v ir.Value, r apint.Range, ok bool) {
	test := ir.AsOp(condition, ir.ICmp)
	if test == nil {
		return nil, r, false
	}
	bound, ok := ir.AsIntOrSplat(test.Operand(1))
	if !ok {
		return nil, r, false
	}
	if r = apint.ExactRegion(fold.Pred(test.Predicate()), bound); !outcome {
		r = r.Inverse()
	}
	v, offset, flags := facts.SplitOffset(test.Operand(0))
	r = r.Offset(offset.Neg())
	for _, promise := range [...]ir.Flags{ir.NUW, ir.NSW} {
		if flags.Has(promise) {
			r = r.Intersect(facts.NoWrapRegion(ir.Add, apint.Only(offset), promise))
		}
	}
	return v, r, true
}

// logicUnderEquality simplifies b on the assumption that the two sides of an equality test are equal.
func (s simplifier) logicUnderEquality(op ir.Opcode, a, b ir.Value) Result {
	test := ir.AsOp(a, ir.ICmp)
	if test == nil || !test.Predicate().IsEquality() {
		return Result{}
	}
	const name, sentence = "condition-under-equality", "Where the two compared values are equal, the other condition is known."
	open := op == ir.And
	equalIsOpen := (test.Predicate() == ir.EQ) == open
	// If b itself is to be the answer, no undef in it may be assumed to take a helpful value.
	s.keepsUndef = s.keepsUndef || !equalIsOpen
	for i := range 2 {
		sub := substitution{pairs: []replacement{{test.Operand(i), test.Operand(1 - i)}}, mayRefine: true}
		result := s.substitute(b, sub)
		settles := result == ir.ConstBool(b.Type(), !open)
		switch {
		case equalIsOpen && settles:
			return by(result, name, sentence)
		case equalIsOpen && result == ir.ConstBool(b.Type(), open):
			return by(a, name, sentence)
		case !equalIsOpen && settles:
			return by(b, name, sentence)
		}
	}
	return Result{}
}

// logicOfOverflow drops a test for zero from a test that a product with that value overflows.
func (simplifier) logicOfOverflow(op ir.Opcode, a, b ir.Value) Result {
	test, bit, wanted := ir.AsOp(a, ir.ICmp), b, ir.NE
	if op == ir.Or {
		bit, wanted = facts.Not(b), ir.EQ
	}
	if test == nil || bit == nil || test.Predicate() != wanted || !ir.IsZero(test.Operand(1)) {
		return Result{}
	}
	call := facts.OverflowPart(bit, 1)
	if call == nil || call.Operand(0) != test.Operand(0) && call.Operand(1) != test.Operand(0) {
		return Result{}
	}
	if product, _, _ := fold.OverflowOp(call.Intrinsic()); product != ir.Mul {
		return Result{}
	}
	return by(b, "overflow-needs-non-zero", "A product with zero never overflows, so the test for zero adds nothing.")
}
