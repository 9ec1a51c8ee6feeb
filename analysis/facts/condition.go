// The one decomposition of conditions. If "a && !(b || c)" is true, then a is true, and b and c are
// false. A part that cannot be split further is a test, and most tests are comparisons. Whatever
// learns from a branch or an assumption reads it through this file.

package facts

import "github.com/optplay/optplay/ir"

// Conjuncts returns two conditions that both have the outcome that cond has: the parts of an "and"
// that is true, or of an "or" that is false.
func Conjuncts(cond ir.Value, isTrue bool) (x, y ir.Value, ok bool) {
	if isTrue {
		return LogicalAnd(cond)
	}
	return LogicalOr(cond)
}

// EachPart calls visit with a condition and then with each part whose outcome follows from its own,
// from left to right and at most so many levels down. It skips the parts of whatever visit refuses.
func EachPart(cond ir.Value, isTrue bool, levels int, visit func(part ir.Value, isTrue bool) (enter bool)) {
	if levels <= 0 || !visit(cond, isTrue) {
		return
	}
	if x := Not(cond); x != nil {
		EachPart(x, !isTrue, levels-1, visit)
	} else if x, y, ok := Conjuncts(cond, isTrue); ok {
		EachPart(x, isTrue, levels-1, visit)
		EachPart(y, isTrue, levels-1, visit)
	}
}

// EachTest calls found with each part of a condition that has a known outcome and no such parts itself.
func EachTest(cond ir.Value, isTrue bool, found func(test ir.Value, isTrue bool)) {
	eachTestAtDepth(cond, isTrue, 0, found)
}

func eachTestAtDepth(cond ir.Value, isTrue bool, depth int, found func(test ir.Value, isTrue bool)) {
	if depth < maxDepth && ir.AsOp(cond, ir.ICmp) != nil {
		found(cond, isTrue) // by far the commonest case
		return
	}
	EachPart(cond, isTrue, maxDepth-depth, func(part ir.Value, isTrue bool) bool {
		if _, _, splits := Conjuncts(part, isTrue); !splits && Not(part) == nil {
			found(part, isTrue)
		}
		return true
	})
}

// Reader sums up what a condition says about one value as a T, such as a range. Unlike [EachTest],
// it also learns from an "or" that is true: whatever both its parts say.
type Reader[T any] struct {
	Subject ir.Value
	// Test reads a part that is not split further, which may be the subject itself.
	Test         func(test ir.Value, isTrue bool) T
	Both, Either func(a, b T) T
}

// Read returns what holds if a condition has this outcome. It goes at most so many levels down.
func (r Reader[T]) Read(cond ir.Value, isTrue bool, levels int) T {
	if ir.AsOp(cond, ir.ICmp) != nil || cond == r.Subject || levels <= 0 {
		return r.Test(cond, isTrue)
	}
	if x := Not(cond); x != nil {
		return r.Read(x, !isTrue, levels-1)
	}
	if x, y, ok := Conjuncts(cond, isTrue); ok {
		return r.Both(r.Read(x, isTrue, levels-1), r.Read(y, isTrue, levels-1))
	}
	if x, y, ok := Conjuncts(cond, !isTrue); ok {
		return r.Either(r.Read(x, isTrue, levels-1), r.Read(y, isTrue, levels-1))
	}
	return r.Test(cond, isTrue)
}

// Comparison is "X Pred Y", known to be true or asked about.
type Comparison struct {
	Pred     ir.Predicate
	X, Y     ir.Value
	SameSign bool
}

// Swapped says the same with the operands in the other order.
func (c Comparison) Swapped() Comparison { return Comparison{c.Pred.Swapped(), c.Y, c.X, c.SameSign} }

// Inverse is true where c is false.
func (c Comparison) Inverse() Comparison { return Comparison{c.Pred.Inverse(), c.X, c.Y, c.SameSign} }

// AsComparison returns what is true if an icmp or fcmp has this outcome. A constant goes on the right.
func AsComparison(test ir.Value, isTrue bool) (Comparison, bool) {
	in := ir.AsInstr(test)
	if in == nil || !in.Op().IsCompare() {
		return Comparison{}, false
	}
	p, x, y := in.Predicate(), in.Operand(0), in.Operand(1)
	if !isTrue {
		p = p.Inverse()
	}
	if ir.IsConstant(x) {
		p, x, y = p.Swapped(), y, x
	}
	return Comparison{p, x, y, in.Has(ir.SameSign)}, true
}

// AsICmp is [AsComparison] for integers and pointers alone.
func AsICmp(test ir.Value, isTrue bool) (Comparison, bool) {
	if ir.AsOp(test, ir.ICmp) == nil {
		return Comparison{}, false
	}
	return AsComparison(test, isTrue)
}

// AsTest is [AsComparison] that also reads "trunc nuw x to i1" as "x != 0".
func AsTest(test ir.Value, isTrue bool) (Comparison, bool) {
	trunc := ir.AsOp(test, ir.Trunc)
	if trunc == nil || !trunc.Has(ir.NUW) {
		return AsComparison(test, isTrue)
	}
	c := Comparison{Pred: ir.NE, X: trunc.Operand(0), Y: ir.Zero(trunc.Operand(0).Type())}
	if !isTrue {
		c = c.Inverse()
	}
	return c, true
}

// eachOrdering calls found with each "v p other" on integers or pointers that a condition contains.
func eachOrdering(v, cond ir.Value, isTrue bool, found func(p ir.Predicate, other ir.Value)) {
	EachTest(cond, isTrue, func(test ir.Value, isTrue bool) {
		switch c, ok := AsICmp(test, isTrue); {
		case ok && c.X == v:
			found(c.Pred, c.Y)
		case ok && c.Y == v:
			found(c.Pred.Swapped(), c.X)
		}
	})
}
