package scev

// This file proves comparisons: from ranges and flags, by induction, and from the branches on the way.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// guard is a comparison that is known to hold somewhere.
type guard struct {
	p    ir.Predicate
	a, b *Expr
}

// normalized has no > or >=.
func (g guard) normalized() guard {
	if g.p.IsGreater() {
		return guard{g.p.Swapped(), g.b, g.a}
	}
	return g
}

func flagFor(p ir.Predicate) Flags {
	if p.IsSigned() {
		return NSW
	}
	return NUW
}

func minAndMax(signed bool) (smaller, larger Kind) {
	if signed {
		return SMin, SMax
	}
	return UMin, UMax
}

// isEvident proves a comparison without looking at the program.
func (s *Evolution) isEvident(p ir.Predicate, a, b *Expr) bool {
	if a == b {
		return p.HoldsWhenEqual()
	}
	g := guard{p, a, b}.normalized()
	p, a, b = g.p, g.a, g.b
	if s.rangeOf(a, p.IsSigned()).Always(fold.Pred(p), s.rangeOf(b, p.IsSigned())) {
		return true
	}
	if p == ir.EQ {
		return false
	}
	if p == ir.NE {
		distance := s.Sub(a, b)
		return distance != nil && !s.Range(distance).Contains(apint.Zero(a.Width()))
	}
	flag := flagFor(p)
	smaller, larger := minAndMax(p.IsSigned())
	switch {
	case !p.IsStrict() && (a.kind == smaller && slices.Contains(a.ops, b) || b.kind == larger && slices.Contains(b.ops, a)):
		return true
	case !p.IsStrict() && s.isFractionOf(a, b) && (p.IsUnsigned() || s.IsNonNegative(b)):
		return true
	case a.IsAffine() && b.IsAffineIn(a.loop) && a.Step() == b.Step() && a.Has(flag) && b.Has(flag):
		return s.isEvident(p, a.Start(), b.Start())
	}
	baseA, offsetA := exactOffset(a, flag)
	baseB, offsetB := exactOffset(b, flag)
	return baseA == baseB && fold.Pred(p).Holds(offsetA, offsetB)
}

// isFractionOf reports whether a is b divided by something, or shifted right.
func (s *Evolution) isFractionOf(a, b *Expr) bool {
	if a.kind == UDiv {
		return a.ops[0] == b
	}
	shift := ir.AsOp(a.value, ir.LShr)
	return shift != nil && b.kind == Unknown && shift.Operand(0) == b.value
}

// exactOffset splits off a constant whose addition does not wrap.
func exactOffset(e *Expr, flag Flags) (*Expr, apint.Int) {
	if e.kind == Add && len(e.ops) == 2 && e.ops[0].kind == Constant && e.Has(flag) {
		return e.ops[1], e.ops[0].number
	}
	return e, apint.Zero(e.Width())
}

// Holds reports whether a comparison is true wherever its operands exist.
func (s *Evolution) Holds(p ir.Predicate, a, b *Expr) bool {
	return s.isEvident(p, a, b) || s.holdsByInduction(p, a, b) || s.holdsByInduction(p.Swapped(), b, a)
}

// holdsByInduction shows that a recurrence compares so on entry, and again after each backedge.
func (s *Evolution) holdsByInduction(p ir.Predicate, rec, bound *Expr) bool {
	if !rec.IsAffine() || !s.IsAvailableAtEntry(bound, rec.loop) || !s.HoldsAtEntry(rec.loop, p, rec.Start(), bound) {
		return false
	}
	if staysTrue, ok := s.Trend(p, rec); ok && staysTrue {
		return true
	}
	return s.HoldsOnBackedge(rec.loop, p, s.Next(rec), bound)
}

// Trend says how "rec p something fixed" can change as the loop goes on: once true it stays true, or
// else once false it stays false. ok is false if neither is known.
func (s *Evolution) Trend(p ir.Predicate, rec *Expr) (staysTrue, ok bool) {
	switch {
	case p.IsEquality() || !rec.IsAffine() || !rec.Has(flagFor(p)):
		return false, false
	case p.IsUnsigned() || s.IsNonNegative(rec.Step()):
		return p.IsGreater(), true
	}
	return p.IsLess(), !s.SignedRange(rec.Step()).SMax().IsPositive()
}

// HoldsIn reports whether a comparison is true whenever a block starts.
func (s *Evolution) HoldsIn(at *ir.Block, p ir.Predicate, a, b *Expr) bool {
	return s.Holds(p, a, b) || s.followsFrom(s.guardsOf(at), guard{p, a, b})
}

// HoldsAtEntry reports whether a comparison of values from before a loop is true when that is entered.
func (s *Evolution) HoldsAtEntry(l *analysis.Loop, p ir.Predicate, a, b *Expr) bool {
	return s.isEvident(p, a, b) || s.followsFrom(s.entryGuards(l), guard{p, a, b})
}

// HoldsOnBackedge reports whether a comparison is true whenever a loop goes round again.
func (s *Evolution) HoldsOnBackedge(l *analysis.Loop, p ir.Predicate, a, b *Expr) bool {
	if s.isEvident(p, a, b) {
		return true
	}
	latch := l.Latch()
	return latch != nil && s.followsFrom(s.edgeGuards(s.guardsOf(latch), latch, l.Header()), guard{p, a, b})
}

func (s *Evolution) entryGuards(l *analysis.Loop) []guard {
	if entering := l.Entering(); entering != nil {
		return s.edgeGuards(s.guardsOf(entering), entering, l.Header())
	}
	return s.guardsOf(l.Header())
}

// guardsOf lists what the nearest dominating branches and assumptions say at the start of a block.
func (s *Evolution) guardsOf(b *ir.Block) []guard {
	const maxBlocks, maxGuards = 48, 16
	guards, known := s.guards[b]
	if known {
		return guards
	}
	s.guards[b] = nil // reading a condition may ask again
	var earlier *analysis.Loop
	for at, steps := b, 0; s.tree.Idom(at) != nil && steps < maxBlocks && len(guards) < maxGuards; at, steps = s.tree.Idom(at), steps+1 {
		above := s.tree.Idom(at)
		// Reading the exit of an earlier loop means counting that loop, so only the nearest is read.
		if l := s.loops.Of(above); l != nil && !l.Contains(b) {
			if earlier = cmp.Or(earlier, l); l != earlier {
				continue
			}
		}
		if above.NumSuccs() > 1 && s.tree.EdgeDominates(above, at, at) {
			guards = s.edgeGuards(guards, above, at)
		}
		if b.Function().MayAssume() {
			for in := range above.Instrs() {
				if in.Intrinsic() == intrinsic.Assume {
					guards = s.conditionGuards(guards, in.Operand(0), true)
				}
			}
		}
	}
	s.guards[b] = slices.Clip(guards)
	return s.guards[b]
}

func (s *Evolution) edgeGuards(guards []guard, from, to *ir.Block) []guard {
	if condition, isTrue := facts.EdgeCondition(from, to); condition != nil {
		return s.conditionGuards(guards, condition, isTrue)
	}
	return guards
}

func (s *Evolution) conditionGuards(guards []guard, condition ir.Value, isTrue bool) []guard {
	facts.EachTest(condition, isTrue, func(test ir.Value, isTrue bool) {
		c, ok := facts.AsICmp(test, isTrue)
		if !ok {
			return
		}
		g := guard{c.Pred, s.Of(c.X), s.Of(c.Y)}
		if len(guards)+2 > cap(guards) {
			guards = append(s.stocks.guards.take(len(guards) + 4)[:0], guards...)
		}
		if c.SameSign && g.p.IsUnsigned() {
			guards = append(guards, guard{g.p.Signed(), g.a, g.b})
		}
		guards = append(guards, g)
	})
	return guards
}

func (s *Evolution) followsFrom(guards []guard, goal guard) bool {
	if len(guards) == 0 || s.proving {
		return false
	}
	s.proving = true // extending a guard may ask whether a recurrence wraps, and so lead back here
	defer func() { s.proving = false }()
	implied := func(goal guard) bool {
		return slices.ContainsFunc(guards, func(known guard) bool { return s.implies(known, goal) })
	}
	signed := goal.p.IsSigned()
	return implied(goal) || s.followsFromDistance(guards, goal) || s.rangeUnder(guards, goal.a, signed).Always(fold.Pred(goal.p), s.rangeUnder(guards, goal.b, signed)) ||
		goal.p.IsStrict() && implied(guard{ir.NE, goal.a, goal.b}) && (s.isEvident(goal.p.NonStrict(), goal.a, goal.b) || implied(guard{goal.p.NonStrict(), goal.a, goal.b}))
}

// followsFromDistance compares x+n with x, where the guards leave x enough room for the addition.
func (s *Evolution) followsFromDistance(guards []guard, goal guard) bool {
	goal = goal.normalized()
	n, ok := s.constantDistance(goal.b, goal.a)
	if !ok || goal.p.IsEquality() || !n.IsPositive() {
		return false
	}
	promise, signed := apint.NUW, goal.p.IsSigned()
	if signed {
		promise = apint.NSW
	}
	return apint.AddNoWrapRegion(apint.Only(n), promise).ContainsRange(s.rangeUnder(guards, goal.a, signed)) ||
		apint.SubNoWrapRegion(apint.Only(n), promise).ContainsRange(s.rangeUnder(guards, goal.b, signed))
}

// widened states the same comparison in a wider integer type.
func (s *Evolution) widened(g guard, to *ir.Type) guard {
	extend := ZExt
	if g.p.IsSigned() {
		extend = SExt
	}
	return guard{g.p, s.Extend(extend, g.a, to), s.Extend(extend, g.b, to)}
}

func (s *Evolution) implies(known, goal guard) bool {
	if goal.p.IsEquality() && known.p != goal.p && (goal.p == ir.EQ || !known.p.IsStrict()) || !goal.p.IsEquality() && known.p == ir.NE {
		return false
	}
	if known.a.typ != goal.a.typ {
		known.a, known.b, goal.a, goal.b = s.AsInt(known.a), s.AsInt(known.b), s.AsInt(goal.a), s.AsInt(goal.b)
		switch {
		case known.a == nil || goal.a == nil:
			return false
		case known.a.Width() < goal.a.Width():
			known = s.widened(known, goal.a.typ)
		case known.a.Width() > goal.a.Width():
			goal = s.widened(goal, known.a.typ)
		}
	}
	known, goal = known.normalized(), goal.normalized()
	if goal.p.IsEquality() {
		return s.areEquallyApart(known, goal)
	}
	if known.p != ir.EQ && known.p.IsSigned() != goal.p.IsSigned() {
		// From 0 <= a <= b in either reading, the other follows.
		if known.p.IsSigned() && !s.IsNonNegative(known.a) || known.p.IsUnsigned() && !s.IsNonNegative(known.b) {
			return false
		}
	}
	atMost, below := goal.p.NonStrict(), goal.p.Strict()
	if known.p.IsStrict() && !goal.p.IsStrict() && !known.a.typ.IsPointer() &&
		(s.isPlus(goal.a, known.a, 1) && s.isEvident(atMost, known.b, goal.b) || s.isPlus(goal.b, known.b, -1) && s.isEvident(atMost, goal.a, known.a)) {
		return true
	}
	return s.isEvident(atMost, goal.a, known.a) && s.isEvident(atMost, known.b, goal.b) &&
		(!goal.p.IsStrict() || known.p.IsStrict() || s.isEvident(below, goal.a, known.a) || s.isEvident(below, known.b, goal.b))
}

// areEquallyApart reports whether the sides of two comparisons differ by the same amount, in either direction.
func (s *Evolution) areEquallyApart(x, y guard) bool {
	if (x.a == y.a && x.b == y.b) || (x.a == y.b && x.b == y.a) {
		return true
	}
	// What only one side mentions is in the difference too.
	if (x.a.leaves^x.b.leaves)&^(y.a.leaves|y.b.leaves) != 0 || (y.a.leaves^y.b.leaves)&^(x.a.leaves|x.b.leaves) != 0 {
		return false
	}
	distance := s.Sub(y.a, y.b)
	return distance != nil && (distance == s.Sub(x.a, x.b) || distance == s.Sub(x.b, x.a))
}

// isPlus reports whether a is b + n.
func (s *Evolution) isPlus(a, b *Expr, n int64) bool {
	return a.leaves == b.leaves && a == s.Plus(b, n)
}

// RangeAtEntry is the range of a value from before a loop, given that the loop is entered.
func (s *Evolution) RangeAtEntry(l *analysis.Loop, e *Expr, signed bool) apint.Range {
	return s.rangeUnder(s.entryGuards(l), e, signed)
}

func (s *Evolution) rangeUnder(guards []guard, e *Expr, signed bool) apint.Range {
	r := s.rangeOf(e, signed)
	if e.kind == Constant || len(guards) == 0 {
		return r
	}
	narrow := func(to apint.Range) {
		if narrowed := r.IntersectPreferring(to, preference(signed)); !narrowed.IsEmpty() {
			r = narrowed
		}
	}
	if e.kind != Unknown && e.kind != AddRec && e.size < 16 {
		narrow(s.computeRange(e, signed, func(op *Expr, signed bool) apint.Range { return s.rangeUnder(guards, op, signed) }))
	}
	for _, g := range guards {
		if g.a.leaves != e.leaves && g.b.leaves != e.leaves {
			continue
		}
		for _, side := range [2]guard{g, {g.p.Swapped(), g.b, g.a}} {
			if offset, ok := s.constantDistance(e, side.a); ok {
				narrow(apint.AllowedRegion(fold.Pred(side.p), s.rangeOf(side.b, side.p.IsSigned())).Offset(offset))
			}
		}
	}
	return r
}

// constantDistance is a - b, if the two plainly differ by a constant.
func (s *Evolution) constantDistance(a, b *Expr) (apint.Int, bool) {
	switch {
	case a.typ != b.typ || a.leaves != b.leaves:
		return apint.Int{}, false
	case a.IsAffine() && b.IsAffineIn(a.loop) && a.Step() == b.Step():
		return s.constantDistance(a.Start(), b.Start())
	}
	termsA, offsetA := splitConstant([]*Expr{a})
	termsB, offsetB := splitConstant([]*Expr{b})
	if !slices.Equal(termsA, termsB) {
		return apint.Int{}, false
	}
	return offsetA.Sub(offsetB), true
}

// splitConstant takes the only expression of a list apart, into its constant term and the others.
func splitConstant(terms []*Expr) ([]*Expr, apint.Int) {
	if terms[0].kind == Add {
		terms = terms[0].ops
	}
	if terms[0].kind == Constant {
		return terms[1:], terms[0].number
	}
	return terms, apint.Zero(terms[0].Width())
}
