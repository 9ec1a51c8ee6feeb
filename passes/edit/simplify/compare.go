// Comparisons of integers: by ranges, by what has been tested before, and by taking the same step off both sides.

package simplify

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/rules"
)

func (s simplifier) compare(p ir.Predicate, flags ir.Flags, x, y ir.Value) Result {
	if ir.IsPoison(x) || ir.IsPoison(y) {
		return poisoned(ir.CompareType(x.Type()))
	}
	if ir.IsConstant(x) && !ir.IsConstant(y) {
		p, x, y = p.Swapped(), y, x
	}
	var result Result
	if p.Op() == ir.FCmp {
		result = s.floatCompare(p, flags, x, y)
	} else {
		result = s.intCompare(p, flags, x, y)
	}
	if result.Value == nil {
		result = s.compareOverSelect(p, x, y)
	}
	if result.Value == nil {
		result = s.overPhi(p.Op(), p, x, y)
	}
	return result
}

// answer gives a comparison of x a constant result.
func answer(x ir.Value, holds bool, name, sentence string) Result {
	return by(ir.ConstBool(ir.CompareType(x.Type()), holds), name, sentence)
}

func (s simplifier) intCompare(p ir.Predicate, flags ir.Flags, x, y ir.Value) Result {
	if c := constants(x, y); c != nil {
		if result := folded(fold.Compare(p, c[0], c[1])); result.Value != nil {
			return result
		}
	}
	result := s.lookUp(rules.Operation{Op: ir.ICmp, Predicate: p, Flags: flags, Type: ir.CompareType(x.Type()), Operands: [3]ir.Value{x, y}})
	for _, try := range [...]func(p ir.Predicate, x, y ir.Value) Result{
		s.compareBooleans, s.compareWithZero, s.compareRanges, s.compareCasts,
		s.compareSameStep, s.compareMinMax, s.compareMonotonic, s.compareByContext, s.comparePointers,
	} {
		if result.Value == nil {
			result = try(p, x, y)
		}
	}
	return result
}

// compareBooleans reads "x <= y" on single bits as "x implies y".
func (simplifier) compareBooleans(p ir.Predicate, x, y ir.Value) Result {
	if p == ir.UGE || p == ir.SLE {
		p, x, y = p.Swapped(), y, x
	}
	if (p == ir.ULE || p == ir.SGE) && x.Type().Scalar().IsBool() {
		if holds, decided := facts.Implies(x, true, y); holds && decided {
			return answer(x, true, "compare-implied-conditions", "One condition implies the other.")
		}
	}
	return Result{}
}

func (s simplifier) compareWithZero(p ir.Predicate, x, y ir.Value) Result {
	if ir.IsOne(y) && x.Type().Bits() > 1 && (p == ir.UGE || p == ir.ULT) && s.q.IsNonZero(x) {
		return isNotZero(x, p == ir.UGE)
	}
	switch {
	case !s.isAll(y, ir.IsZero):
	case !p.IsSigned():
		if p != ir.ULT && p != ir.UGE && s.q.IsNonZero(x) {
			return isNotZero(x, !p.HoldsWhenEqual())
		}
	default:
		const name, sentence = "sign-is-known", "The known bits give the sign of the value."
		known := s.q.Known(x)
		if known.IsNegative() {
			return answer(x, p.IsLess(), name, sentence)
		}
		if known.IsNonNegative() && (p == ir.SLT || p == ir.SGE || s.q.IsNonZero(x)) {
			return answer(x, p.IsGreater(), name, sentence)
		}
	}
	return Result{}
}

func isNotZero(x ir.Value, holds bool) Result {
	return answer(x, holds, "value-is-not-zero", "The value is known never to be zero or null.")
}

func (s simplifier) compareRanges(p ir.Predicate, x, y ir.Value) Result {
	if !x.Type().Scalar().IsInt() {
		return Result{}
	}
	const name, sentence = "compare-by-range", "The answer is the same for every value that the operands can have."
	t, c := ir.CompareType(x.Type()), ir.AsConst(y)
	if c == nil {
		left, ok := facts.DeclaredRange(x)
		if right, alsoOK := facts.DeclaredRange(y); ok && alsoOK {
			return by(decideRanges(t, p, left, right), name, sentence)
		}
		return Result{}
	}
	left, right := s.q.Range(x, p.IsSigned()), facts.ConstantRange(c)
	if in := ir.AsInstr(x); in != nil && (in.Op() == ir.ZExt || in.Op() == ir.SExt) {
		left = left.Intersect(facts.CastRange(in.Op(), 0, apint.FullRange(in.Operand(0).Type().Bits()), left.Width()))
	}
	if _, isSingle := right.Single(); isSingle || c.Kind() != ir.AggregateConst {
		return by(decideRanges(t, p, left, right), name, sentence)
	}
	lanes := make([]ir.Constant, c.NumOperands())
	for i := range lanes {
		n, ok := ir.AsInt(c.Operand(i))
		if !ok || left.Contains(n) { // as in opt, every lane must lie outside the range
			return Result{}
		}
		if lanes[i] = decideRanges(t.Elem(), p, left, apint.Only(n)); lanes[i] == nil {
			return Result{}
		}
	}
	return by(ir.Aggregate(t, lanes), name, sentence)
}

// decideRanges returns true or false of some type, or nil.
func decideRanges(t *ir.Type, p ir.Predicate, left, right apint.Range) ir.Constant {
	for _, q := range [...]ir.Predicate{p, p.Inverse()} {
		if left.Always(fold.Pred(q), right) {
			return ir.ConstBool(t, q == p)
		}
	}
	return nil
}

// compareCasts compares two values as they were before a cast that lost nothing.
func (s simplifier) compareCasts(p ir.Predicate, x, y ir.Value) Result {
	cast := ir.AsInstr(x)
	s, ok := s.deeper()
	if !ok || cast == nil || !cast.Op().IsCast() {
		return Result{}
	}
	op, source := cast.Op(), cast.Operand(0)
	back := ir.Trunc
	switch {
	case op == ir.PtrToInt && source.Type().IntPtrType() == x.Type() && source.Type().IndexType() == x.Type():
		back = ir.IntToPtr
	case op == ir.ZExt:
		p = p.Unsigned()
	case op != ir.SExt:
		return Result{}
	}
	if other := ir.AsOp(y, op); other != nil && other.Operand(0).Type() == source.Type() {
		return beforeCast(s.compare(p, 0, source, other.Operand(0)))
	}
	if c := ir.AsConst(y); c != nil {
		if narrow := fold.Cast(back, c, source.Type()); narrow != nil && fold.Cast(op, narrow, x.Type()) == y {
			return beforeCast(s.compare(p, 0, source, narrow))
		}
		// As unsigned numbers, the negative values lie above a constant that does not fit, and the rest below.
		if _, isNumber := ir.AsIntOrSplat(c); isNumber && op == ir.SExt && p.IsUnsigned() {
			sign := ir.SGE
			if p.IsGreater() {
				sign = ir.SLT
			}
			return beforeCast(s.compare(sign, 0, source, ir.Zero(source.Type())))
		}
	}
	return Result{}
}

func beforeCast(inner Result) Result {
	return by(inner.Value, "compare-before-cast", "The cast loses nothing, so the value before it decides the comparison.")
}

func beforeSameStep(inner Result) Result {
	return by(inner.Value, "compare-before-same-step", "Both sides take the same step, which keeps their order, so the values before it decide.")
}

// keepsOrder reports whether an addition cannot wrap in the sense that a predicate cares about.
func keepsOrder(in *ir.Instr, p ir.Predicate) bool {
	return p.IsEquality() || p.IsUnsigned() && in.Has(ir.NUW) || p.IsSigned() && in.Has(ir.NSW)
}

// compareSameStep takes an operand that both sides share off both.
func (s simplifier) compareSameStep(p ir.Predicate, x, y ir.Value) Result {
	s, ok := s.deeper()
	if !ok {
		return Result{}
	}
	if result := s.compareSums(p, x, y); result.Value != nil {
		return result
	}
	a, b := ir.AsInstr(x), ir.AsInstr(y)
	if a == nil || b == nil || a.Op() != b.Op() || !a.Op().IsBinary() {
		return Result{}
	}
	op, both := a.Op(), a.Flags()&b.Flags()
	if op == ir.Shl && a.Operand(0) == b.Operand(0) && both.Has(ir.NUW) && !p.IsSigned() && s.q.IsNonZero(a.Operand(0)) {
		return beforeSameStep(s.compare(p, 0, a.Operand(1), b.Operand(1)))
	}
	var injective bool
	switch op {
	case ir.UDiv, ir.LShr:
		injective = both.Has(ir.Exact) && !p.IsSigned()
	case ir.SDiv:
		injective = both.Has(ir.Exact) && p.IsEquality()
	case ir.AShr:
		injective = both.Has(ir.Exact)
	case ir.Shl:
		injective = both.Has(ir.NSW) || both.Has(ir.NUW) && !p.IsSigned()
	}
	if injective && a.Operand(1) == b.Operand(1) {
		return beforeSameStep(s.compare(p, 0, a.Operand(0), b.Operand(0)))
	}
	return Result{}
}

func (s simplifier) compareSums(p ir.Predicate, x, y ir.Value) Result {
	// terms lists the ways to write a value as a shared term plus a rest.
	terms := func(v ir.Value) (ways [3][2]ir.Value, n int) {
		if sum := ir.AsOp(v, ir.Add); sum != nil && keepsOrder(sum, p) {
			return [3][2]ir.Value{{v}, {sum.Operand(0), sum.Operand(1)}, {sum.Operand(1), sum.Operand(0)}}, 3
		}
		return [3][2]ir.Value{{v}}, 1
	}
	left, m := terms(x)
	right, n := terms(y)
	for _, a := range left[:m] {
		for _, b := range right[:n] {
			if a[0] != b[0] || a[1] == nil && b[1] == nil {
				continue
			}
			zero := ir.Value(ir.Zero(x.Type()))
			if result := s.compare(p, 0, cmp.Or(a[1], zero), cmp.Or(b[1], zero)); result.Value != nil {
				return by(result.Value, "compare-without-shared-term", "Both sides have the same term, and no wrapping can change the answer, so what is left of them decides.")
			}
		}
	}
	return Result{}
}

// compareMinMax turns "max(a, b) == a" and its like into a comparison of a with b.
func (s simplifier) compareMinMax(p ir.Predicate, x, y ir.Value) Result {
	for range 2 {
		p, x, y = p.Swapped(), y, x
		id, a, b, ok := facts.MinMax(x)
		if b == y {
			a, b = b, a
		}
		if !ok || a != y {
			continue
		}
		const name, sentence = "compare-min-or-max", "A minimum or maximum differs from one operand only where the other one wins."
		wins, _ := facts.MinMaxPredicate(id)
		question := wins.NonStrict() // that a wins, so that x equals it
		switch p {
		case question, question.Inverse():
			return answer(x, p == question, name, sentence)
		case ir.NE, wins:
			question = question.Inverse()
		case ir.EQ, wins.Inverse():
		default:
			continue
		}
		if choice := ir.AsOp(x, ir.Select); choice != nil && isComparison(choice.Operand(0), question, a, b) {
			return by(choice.Operand(0), name, sentence)
		}
		if inner, ok := s.deeper(); ok {
			return by(inner.compare(question, 0, a, b).Value, name, sentence)
		}
	}
	return Result{}
}

// compareMonotonic looks for a value that one side is at least, and the other at most, as unsigned numbers.
func (s simplifier) compareMonotonic(p ir.Predicate, x, y ir.Value) Result {
	if p == ir.ULE || p == ir.UGT {
		p, x, y = p.Swapped(), y, x
	}
	if p != ir.UGE && p != ir.ULT {
		return Result{}
	}
	var buffers [2][7]ir.Value
	above := s.bounds(buffers[0][:0], y, false, 2)
	for _, below := range s.bounds(buffers[1][:0], x, true, 2) {
		if slices.Contains(above, below) {
			return answer(x, p == ir.UGE, "compare-grown-with-shrunk", "One side can only have grown from a value, and the other only shrunk from it.")
		}
	}
	return Result{}
}

// bounds appends v, and the operands that it is at least (if grown) or at most.
func (s simplifier) bounds(found []ir.Value, v ir.Value, grown bool, depth int) []ir.Value {
	found = append(found, v)
	in := ir.AsInstr(v)
	if in == nil || depth == 0 {
		return found
	}
	var first, second bool
	switch op := in.Op(); {
	case op == ir.Or && grown, op == ir.And && !grown, op == ir.Call && grown && in.Intrinsic() == intrinsic.UAddSat:
		first, second = true, true
	case op == ir.Mul && grown && in.Has(ir.NUW):
		first, second = s.q.IsNonZero(in.Operand(1)), s.q.IsNonZero(in.Operand(0))
	case !grown:
		first = op == ir.URem || op == ir.UDiv || op == ir.LShr
	}
	for i, isBound := range [...]bool{first, second} {
		if isBound {
			found = s.bounds(found, in.Operand(i), grown, depth-1)
		}
	}
	return found
}

// compareByContext uses assumptions, the branch into the block, and proofs that two values differ.
func (s simplifier) compareByContext(p ir.Predicate, x, y ir.Value) Result {
	if p.IsEquality() && !ir.IsZero(y) && s.q.AreUnequal(x, y) {
		return answer(x, p == ir.NE, "values-differ", "The two values are known never to be equal.")
	}
	if holds, decided := s.q.CompareImpliedByBranch(p, x, y); decided {
		return answer(x, holds, "compare-by-branch", "The branch into this block has decided the comparison.")
	}
	if holds, decided := s.assumed(p, x, y); decided {
		return answer(x, holds, "compare-by-assumption", "An llvm.assume has decided the comparison.")
	}
	return Result{}
}

// maxUsesSearched keeps the search for assumptions from being quadratic.
const maxUsesSearched = 32

func (s simplifier) assumed(p ir.Predicate, x, y ir.Value) (holds, decided bool) {
	for _, v := range [...]ir.Value{x, y} {
		if s.q.Instr == nil || !s.q.Instr.Function().MayAssume() || ir.IsConstant(v) {
			continue
		}
		for u, n := v.FirstUse(), 0; u != nil && n < maxUsesSearched; u, n = u.Next(), n+1 {
			if test := u.Instr(); test.Op() == ir.ICmp && s.isAssumed(test) {
				if holds, decided = facts.ImpliesCompare(test, true, p, x, y); decided {
					return holds, true
				}
			}
		}
	}
	return false, false
}

func (s simplifier) isAssumed(condition *ir.Instr) bool {
	for u, n := condition.FirstUse(), 0; u != nil && n < maxUsesSearched; u, n = u.Next(), n+1 {
		if call := u.Instr(); call.Op() == ir.Call && u.Index() == 0 && call.Intrinsic() == intrinsic.Assume && s.q.AssumeHolds(call) {
			return true
		}
	}
	return false
}
