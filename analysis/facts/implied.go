// Whether the outcome of one condition decides another.

package facts

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// Implies returns the value that other has whenever cond has the given one, and whether there is such a value.
func Implies(cond ir.Value, isTrue bool, other ir.Value) (holds, decided bool) {
	if cond.Type() != other.Type() {
		return false, false
	}
	return implies(cond, isTrue, other, 0)
}

// ImpliesCompare is Implies for the comparison "x p y".
func ImpliesCompare(cond ir.Value, isTrue bool, p ir.Predicate, x, y ir.Value) (holds, decided bool) {
	if cond.Type() != ir.CompareType(x.Type()) {
		return false, false
	}
	return impliesComparison(cond, isTrue, comparison{p: p, x: x, y: y}, 0)
}

// ImpliedByBranch returns the value that the branch into the query's block gives a condition, and
// whether it gives one.
func (q Query) ImpliedByBranch(cond ir.Value) (holds, decided bool) {
	if known, isTrue := q.entryCondition(); known != nil {
		return Implies(known, isTrue, cond)
	}
	return false, false
}

// CompareImpliedByBranch is ImpliedByBranch for the comparison "x p y".
func (q Query) CompareImpliedByBranch(p ir.Predicate, x, y ir.Value) (holds, decided bool) {
	if known, isTrue := q.entryCondition(); known != nil {
		return ImpliesCompare(known, isTrue, p, x, y)
	}
	return false, false
}

func (q Query) entryCondition() (cond ir.Value, isTrue bool) {
	if q.Instr == nil || q.Instr.Block() == nil || q.Instr.Block().SinglePred() == nil {
		return nil, false
	}
	return EdgeCondition(q.Instr.Block().SinglePred(), q.Instr.Block())
}

func implies(cond ir.Value, isTrue bool, other ir.Value, depth int) (holds, decided bool) {
	if cond == other {
		return isTrue, true
	}
	if depth >= maxDepth {
		return false, false
	}
	if c, ok := asTest(other, true); ok {
		return impliesComparison(cond, isTrue, c, depth)
	}
	if x := Not(other); x != nil {
		holds, decided = implies(cond, isTrue, x, depth+1)
		return decided && !holds, decided
	}
	for _, unanimous := range [...]bool{true, false} { // an "and", then an "or"
		if x, y, ok := Conjuncts(other, unanimous); ok {
			first, firstDecided := implies(cond, isTrue, x, depth+1)
			second, secondDecided := implies(cond, isTrue, y, depth+1)
			if firstDecided && first != unanimous || secondDecided && second != unanimous {
				return !unanimous, true
			}
			if firstDecided && secondDecided {
				return unanimous, true
			}
		}
	}
	eachTest(cond, isTrue, depth, func(test ir.Value, isTrue bool) {
		if test == other {
			holds, decided = isTrue, true
		}
	})
	return holds, decided
}

// asTest is asComparison that also reads "trunc nuw x to i1" as "x != 0".
func asTest(cond ir.Value, isTrue bool) (comparison, bool) {
	if trunc := ir.AsOp(cond, ir.Trunc); trunc != nil && trunc.Has(ir.NUW) {
		c := comparison{p: ir.EQ, x: trunc.Operand(0), y: ir.Zero(trunc.Operand(0).Type())}
		if isTrue {
			c.p = ir.NE
		}
		return c, true
	}
	return asComparison(cond, isTrue)
}

func impliesComparison(cond ir.Value, isTrue bool, asked comparison, depth int) (holds, decided bool) {
	if ir.IsConstant(asked.x) {
		asked = asked.swapped()
	}
	eachTest(cond, isTrue, depth, func(test ir.Value, isTrue bool) {
		known, ok := asTest(test, isTrue)
		if decided || !ok || known.x.Type() != asked.x.Type() {
			return
		}
		opposite := asked
		opposite.p = asked.p.Inverse()
		holds = known.entails(asked)
		decided = holds || known.entails(opposite)
	})
	return holds, decided
}

// entails reports whether asked is true whenever c is.
func (c comparison) entails(asked comparison) bool {
	if c.x == asked.y || c.y == asked.x {
		asked = asked.swapped()
	}
	if c.p.Op() == ir.FCmp {
		return c.entailsForFloats(asked)
	}
	if (c.sameSign || asked.sameSign && c.x == asked.x && c.y == asked.y) && !c.p.IsEquality() && asked.p.IsSigned() != c.p.IsSigned() {
		either := c
		if either.p, either.sameSign = c.p.Signed(), false; c.p.IsSigned() {
			either.p = c.p.Unsigned()
		}
		if either.entails(comparison{p: asked.p, x: asked.x, y: asked.y}) {
			return true
		}
	}
	if c.x == asked.x && c.y == asked.y && predicateEntails(c.p, asked.p) {
		return true
	}
	return c.entailsByRange(asked) || c.entailsByOrder(asked)
}

func predicateEntails(known, asked ir.Predicate) bool {
	return known == asked || known == ir.EQ && asked.HoldsWhenEqual() ||
		known.IsStrict() && (asked == ir.NE || asked == known.NonStrict())
}

func (c comparison) entailsForFloats(asked comparison) bool {
	if c.x != asked.x {
		return false
	}
	if c.y == asked.y {
		return c.p&^asked.p == 0 // a predicate is the set of orders that satisfy it
	}
	a, ok1 := ir.AsFloatOrSplat(c.y)
	b, ok2 := ir.AsFloatOrSplat(asked.y)
	if !ok1 || !ok2 || a.IsNaN() || b.IsNaN() || a.IsSubnormal() || b.IsSubnormal() {
		return false
	}
	if asked.p&ir.FORD == ir.FONE && !b.IsInf() {
		return false // as in opt, where what is asked must be one interval
	}
	// The orders that x may have with b: that of a with b, and any if x may lie on b's side of a.
	order := ir.Predicate(a.Compare(b))
	possible := c.p
	if order != ir.FOEQ {
		possible = c.p&ir.FUNO | order
		if c.p&order.Swapped() != 0 {
			possible |= ir.FORD
		}
	}
	return possible&^asked.p == 0
}

// entailsByRange compares the values that each comparison allows for a shared operand.
func (c comparison) entailsByRange(asked comparison) bool {
	if !c.x.Type().Scalar().IsInt() || !ir.IsConstant(c.y) && !ir.IsConstant(asked.y) {
		return false
	}
	shift := apint.Zero(widthOf(c.x))
	if c.x != asked.x {
		base, offset, _ := SplitOffset(c.x)
		askedBase, askedOffset, _ := SplitOffset(asked.x)
		if base != askedBase {
			return false
		}
		shift = askedOffset.Sub(offset)
	}
	shallow := Query{depth: maxDepth - 1}
	allowed := apint.AllowedRegion(fold.Pred(c.p), shallow.Range(c.y, c.p.IsSigned()))
	return allowed.Offset(shift).Always(fold.Pred(asked.p), shallow.Range(asked.y, asked.p.IsSigned()))
}

// entailsByOrder proves a < b from x < y, where a <= x and y <= b.
func (c comparison) entailsByOrder(asked comparison) bool {
	if c.p.IsGreater() {
		c = c.swapped()
	}
	if asked.p.IsGreater() {
		asked = asked.swapped()
	}
	if !c.p.IsLess() || !predicateEntails(c.p, asked.p) || asked.p == ir.NE {
		return false
	}
	return isAtMost(asked.x, c.x, c.p.IsSigned()) && isAtMost(c.y, asked.y, c.p.IsSigned())
}

// isAtMost reports whether x <= y follows from how one is computed from the other.
func isAtMost(x, y ir.Value, signed bool) bool {
	if x == y {
		return true
	}
	if !x.Type().Scalar().IsInt() {
		return false
	}
	order, promise, lesser, greater := apint.ULE, ir.NUW, intrinsic.UMin, intrinsic.UMax
	if signed {
		order, promise, lesser, greater = apint.SLE, ir.NSW, intrinsic.SMin, intrinsic.SMax
	}
	baseX, offsetX, flagsX := SplitOffset(x)
	baseY, offsetY, flagsY := SplitOffset(y)
	if baseX == baseY && (flagsX & flagsY).Has(promise) {
		return order.Holds(offsetX, offsetY)
	}
	if id, a, b, _ := MinMax(x); id == lesser && (a == y || b == y) {
		return true
	}
	if id, a, b, _ := MinMax(y); id == greater && (a == x || b == x) {
		return true
	}
	if signed {
		base, mask, ok := ir.WithConstant(y, ir.Or)
		return ok && base == x && !mask.IsNegative()
	}
	return otherOperand(y, ir.Or, x) != nil || otherOperand(y, ir.Add, x) != nil && ir.AsInstr(y).Has(ir.NUW) ||
		otherOperand(x, ir.And, y) != nil || otherOperand(x, ir.LShr, y) != nil || otherOperand(x, ir.UDiv, y) != nil
}
