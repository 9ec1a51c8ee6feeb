// Selects whose condition is known, or makes the two values equal.

package simplify

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/rules"
)

func (s simplifier) selection(flags ir.Flags, condition, x, y ir.Value) Result {
	if c := constants(condition, x, y); c != nil {
		if result := folded(fold.Select(c[0], c[1], c[2])); result.Value != nil {
			return result
		}
	}
	switch {
	case ir.IsPoison(condition):
		return poisoned(x.Type())
	case s.isUndef(condition) && ir.IsConstant(y):
		return decided(y)
	case s.isUndef(condition), s.isAll(condition, ir.IsOne):
		return decided(x)
	case s.isAll(condition, ir.IsZero):
		return decided(y)
	case x == y:
		return by(x, "select-of-one-value", "Both values of the select are the same.")
	case ir.IsPoison(x):
		return avoidsPoison(y)
	case ir.IsPoison(y):
		return avoidsPoison(x)
	}
	result := s.lookUp(rules.Operation{Op: ir.Select, Flags: flags, Type: x.Type(), Operands: [3]ir.Value{condition, x, y}})
	for _, try := range [...]func(condition, x, y ir.Value) Result{
		s.mergeLanes, s.selectByBitTest, s.selectByEquality, s.selectByBranch,
	} {
		if result.Value == nil {
			result = try(condition, x, y)
		}
	}
	return result
}

func decided(v ir.Value) Result {
	return by(v, "select-is-decided", "The condition is known, so the select always gives this value.")
}

func avoidsPoison(v ir.Value) Result {
	return by(v, "select-of-poison", "Poison may be replaced by anything, and so by the other value.")
}

// isAll reports whether v is a constant that passes a test, in every lane that is not undef or poison.
func (s simplifier) isAll(v ir.Value, test func(ir.Value) bool) bool {
	if c := ir.AsConst(v); c != nil && c.Kind() == ir.AggregateConst && v.Type().IsVector() {
		return !slices.ContainsFunc(c.Operands(), func(lane ir.Constant) bool { return !test(lane) && !s.isUndef(lane) })
	}
	return test(v)
}

// mergeLanes joins two constant vectors that agree wherever both are defined.
func (s simplifier) mergeLanes(_, x, y ir.Value) Result {
	a, b, t := ir.AsConst(x), ir.AsConst(y), x.Type()
	if a == nil || b == nil || !t.IsFixedVector() || a.Kind() != ir.AggregateConst && b.Kind() != ir.AggregateConst {
		return Result{}
	}
	lanes := make([]ir.Constant, t.Len())
	for i := range lanes {
		switch p, q := a.Element(i), b.Element(i); {
		case p == nil || q == nil:
			return Result{}
		case p == q || ir.IsPoison(p) || s.isUndef(p) && fold.IsWellDefined(q):
			lanes[i] = q
		case ir.IsPoison(q) || s.isUndef(q) && fold.IsWellDefined(p):
			lanes[i] = p
		default:
			return Result{}
		}
	}
	return by(ir.Aggregate(t, lanes), "select-of-agreeing-lanes", "The two vectors agree in every lane where both are defined.")
}

func (s simplifier) selectByBranch(condition, x, y ir.Value) Result {
	switch holds, known := s.q.ImpliedByBranch(condition); {
	case !known:
		return Result{}
	case holds:
		return decided(x)
	}
	return decided(y)
}

// selectByBitTest handles a select that clears or sets some bits only if they need it.
func (simplifier) selectByBitTest(condition, x, y ir.Value) Result {
	v, mask, trueIfClear, ok := bitTest(condition)
	if !ok {
		return Result{}
	}
	ifClear, ifSet := x, y
	if !trueIfClear {
		ifClear, ifSet = y, x
	}
	changed := ir.AsInstr(ifClear)
	if ifClear == v {
		changed = ir.AsInstr(ifSet)
	} else if ifSet != v {
		return Result{}
	}
	if changed == nil || !changed.Op().IsBitwise() || changed.Operand(0) != v {
		return Result{}
	}
	const name, sentence = "select-on-bit-test", "In the case where the select chooses the other value, the two are equal."
	switch n, isConstant := ir.AsIntOrSplat(changed.Operand(1)); {
	case isConstant && changed.Op() == ir.And && n == mask.Not():
		return by(ifSet, name, sentence)
	case isConstant && changed.Op() == ir.Or && n == mask && mask.IsPowerOf2() && (ifClear == v || !changed.Has(ir.Disjoint)):
		return by(ifClear, name, sentence)
	}
	return Result{}
}

// bitTest reads a condition as the question whether some bits of a value are all clear.
func bitTest(condition ir.Value) (v ir.Value, mask apint.Int, trueIfClear, ok bool) {
	if low := ir.AsOp(condition, ir.Trunc); low != nil {
		return low.Operand(0), apint.One(low.Operand(0).Type().Bits()), false, true
	}
	test := ir.AsOp(condition, ir.ICmp)
	if test == nil {
		return nil, mask, false, false
	}
	v = test.Operand(0)
	bound, ok := ir.AsIntOrSplat(test.Operand(1))
	if !ok {
		return nil, mask, false, false
	}
	if masked := ir.AsOp(v, ir.And); masked != nil && bound.IsZero() && test.Predicate().IsEquality() {
		mask, ok = ir.AsIntOrSplat(masked.Operand(1))
		return masked.Operand(0), mask, test.Predicate() == ir.EQ, ok
	}
	// Being below a power of two is having the bits from there up clear.
	below := apint.ExactRegion(fold.Pred(test.Predicate()), bound)
	if trueIfClear = below.Lower().IsZero(); !trueIfClear {
		below = below.Inverse()
	}
	if test.Predicate().IsEquality() || !below.Lower().IsZero() || !below.Upper().IsPowerOf2() {
		return nil, mask, false, false
	}
	mask = below.Upper().Neg()
	if narrow := ir.AsOp(v, ir.Trunc); narrow != nil {
		v = narrow.Operand(0)
	}
	return v, mask.ZExt(v.Type().Bits()), trueIfClear, true
}

// selectByEquality drops the special case of a select, if the general one gives the same there.
func (s simplifier) selectByEquality(condition, special, general ir.Value) Result {
	test := ir.AsInstr(condition)
	if test == nil || !test.Op().IsCompare() {
		return Result{}
	}
	p := test.Predicate()
	if p == ir.NE || p == ir.FUNE || p == ir.FONE {
		p, special, general = p.Inverse(), general, special
	}
	if p != ir.EQ && p != ir.FOEQ && (p != ir.FUEQ || !test.Has(ir.NoNaNs)) {
		return Result{}
	}
	for _, pairs := range equalities(test.Operand(0), test.Operand(1)) {
		ifGeneral := cmp.Or(s.substitute(general, substitution{pairs: pairs}), general)
		ifSpecial := cmp.Or(s.substitute(special, substitution{pairs: pairs, mayRefine: true}), special)
		if ifGeneral == ifSpecial {
			return by(general, "select-of-special-case", "Where the compared values are equal, both sides of the select give the same.")
		}
	}
	return Result{}
}

// equalities lists the replacements that are right wherever x and y compare equal.
func equalities(x, y ir.Value) (ways [][]replacement) {
	if x.Type().Scalar().IsFloat() {
		// Only a normal number or an infinity has just one form that compares equal to it.
		if ir.IsConstant(x) {
			x, y = y, x
		}
		if f, ok := ir.AsFloatOrSplat(y); ok && f.Format().IsIEEE() && (f.IsNormal() || f.IsInf()) {
			ways = append(ways, []replacement{{x, y}})
		}
		return ways
	}
	for _, pair := range [...]replacement{{x, y}, {y, x}} {
		if !ir.IsConstant(pair.old) && (!x.Type().Scalar().IsPointer() || canReplacePointer(pair.old, pair.equal)) {
			ways = append(ways, []replacement{pair})
		}
	}
	if in := ir.AsInstr(x); in != nil && (in.Op() == ir.Or && ir.IsZero(y) || in.Op() == ir.And && ir.IsAllOnes(y)) {
		ways = append(ways, []replacement{{in.Operand(0), y}, {in.Operand(1), y}})
	}
	return ways
}

// canReplacePointer reports whether a pointer with an equal address can also reach the same memory.
func canReplacePointer(old, equal ir.Value) bool {
	if ir.IsZero(equal) {
		return true
	}
	return !old.Type().IsVector() && facts.UnderlyingObject(old) == facts.UnderlyingObject(equal)
}
