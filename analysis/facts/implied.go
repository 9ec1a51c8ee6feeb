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
	return impliesComparison(cond, isTrue, Comparison{Pred: p, X: x, Y: y}, 0)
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
	if q.Instr == nil || q.Instr.Block() == nil {
		return nil, false
	}
	if pred := q.block().SinglePred(); pred != nil {
		return EdgeCondition(pred, q.block())
	}
	return nil, false
}

func implies(cond ir.Value, isTrue bool, other ir.Value, depth int) (holds, decided bool) {
	if cond == other {
		return isTrue, true
	}
	if depth >= maxDepth {
		return false, false
	}
	if c, ok := AsTest(other, true); ok {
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
	eachTestAtDepth(cond, isTrue, depth, func(test ir.Value, isTrue bool) {
		if test == other {
			holds, decided = isTrue, true
		}
	})
	return holds, decided
}

func impliesComparison(cond ir.Value, isTrue bool, asked Comparison, depth int) (holds, decided bool) {
	if ir.IsConstant(asked.X) {
		asked = asked.Swapped()
	}
	eachTestAtDepth(cond, isTrue, depth, func(test ir.Value, isTrue bool) {
		known, ok := AsTest(test, isTrue)
		if decided || !ok || known.X.Type() != asked.X.Type() {
			return
		}
		holds = known.entails(asked)
		decided = holds || known.entails(asked.Inverse())
	})
	return holds, decided
}

// entails reports whether asked is true whenever c is.
func (c Comparison) entails(asked Comparison) bool {
	if c.X == asked.Y || c.Y == asked.X {
		asked = asked.Swapped()
	}
	if c.Pred.Op() == ir.FCmp {
		return c.entailsForFloats(asked)
	}
	sameOperands := c.X == asked.X && c.Y == asked.Y
	signsAgree := c.SameSign || (asked.SameSign && sameOperands)
	if signsAgree && !c.Pred.IsEquality() && asked.Pred.IsSigned() != c.Pred.IsSigned() {
		otherReading := Comparison{Pred: c.Pred.Signed(), X: c.X, Y: c.Y}
		if c.Pred.IsSigned() {
			otherReading.Pred = c.Pred.Unsigned()
		}
		if otherReading.entails(Comparison{Pred: asked.Pred, X: asked.X, Y: asked.Y}) {
			return true
		}
	}
	if sameOperands && predicateEntails(c.Pred, asked.Pred) {
		return true
	}
	return c.entailsByRange(asked) || c.entailsByOrder(asked)
}

func predicateEntails(known, asked ir.Predicate) bool {
	return known == asked || known == ir.EQ && asked.HoldsWhenEqual() ||
		known.IsStrict() && (asked == ir.NE || asked == known.NonStrict())
}

func (c Comparison) entailsForFloats(asked Comparison) bool {
	if c.X != asked.X {
		return false
	}
	if c.Y == asked.Y {
		return c.Pred&^asked.Pred == 0 // a predicate is the set of orders that satisfy it
	}
	a, ok1 := ir.AsFloatOrSplat(c.Y)
	b, ok2 := ir.AsFloatOrSplat(asked.Y)
	if !ok1 || !ok2 || a.IsNaN() || b.IsNaN() || a.IsSubnormal() || b.IsSubnormal() {
		return false
	}
	if asked.Pred&ir.FORD == ir.FONE && !b.IsInf() {
		return false // as in opt, where what is asked must be one interval
	}
	// The orders that x may have with b: that of a with b, and any if x may lie on b's side of a.
	order := ir.Predicate(a.Compare(b))
	possible := c.Pred
	if order != ir.FOEQ {
		possible = c.Pred&ir.FUNO | order
		if c.Pred&order.Swapped() != 0 {
			possible |= ir.FORD
		}
	}
	return possible&^asked.Pred == 0
}

// entailsByRange compares the values that each comparison allows for a shared operand.
func (c Comparison) entailsByRange(asked Comparison) bool {
	if !c.X.Type().Scalar().IsInt() || !ir.IsConstant(c.Y) && !ir.IsConstant(asked.Y) {
		return false
	}
	shift := apint.Zero(widthOf(c.X))
	if c.X != asked.X {
		base, offset, _ := SplitOffset(c.X)
		askedBase, askedOffset, _ := SplitOffset(asked.X)
		if base != askedBase {
			return false
		}
		shift = askedOffset.Sub(offset)
	}
	shallow := Query{}.Shallow()
	allowed := apint.AllowedRegion(fold.Pred(c.Pred), shallow.Range(c.Y, c.Pred.IsSigned()))
	return allowed.Offset(shift).Always(fold.Pred(asked.Pred), shallow.Range(asked.Y, asked.Pred.IsSigned()))
}

// entailsByOrder proves a < b from x < y, where a <= x and y <= b.
func (c Comparison) entailsByOrder(asked Comparison) bool {
	if c.Pred.IsGreater() {
		c = c.Swapped()
	}
	if asked.Pred.IsGreater() {
		asked = asked.Swapped()
	}
	if !c.Pred.IsLess() || !predicateEntails(c.Pred, asked.Pred) || asked.Pred == ir.NE {
		return false
	}
	return isAtMost(asked.X, c.X, c.Pred.IsSigned()) && isAtMost(c.Y, asked.Y, c.Pred.IsSigned())
}

// isAtMost reports whether x <= y follows from how one is computed from the other.
func isAtMost(x, y ir.Value, signed bool) bool {
	if x == y {
		return true
	}
	if isComputed := ir.AsInstr(x) != nil || ir.AsInstr(y) != nil; !isComputed || !x.Type().Scalar().IsInt() {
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
