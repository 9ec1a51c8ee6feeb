package scev

// This file counts how often a loop's backedge is taken, which is one less than its header runs.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// Count is how often the backedge is taken before a loop leaves. Each field is nil if unknown.
// A call in the loop may still end it sooner, by throwing or by never returning.
type Count struct {
	Exact       *Expr
	ConstantMax *Expr
	SymbolicMax *Expr
}

// Counts is the count of a whole loop, and of each exiting block as if it were the only one.
type Counts struct {
	Count
	exiting []*ir.Block
	exits   []Count
}

// Exit is the count of an exiting block.
func (c *Counts) Exit(b *ir.Block) Count {
	if i := slices.Index(c.exiting, b); i >= 0 {
		return c.exits[i]
	}
	return Count{}
}

// Counts counts a loop.
func (s *Evolution) Counts(l *analysis.Loop) *Counts {
	counts, started := s.counts[l]
	if counts != nil {
		return counts
	} else if started || s.depth >= maxDepth {
		return &Counts{}
	}
	s.counts[l] = nil
	s.counting++
	s.depth += maxDepth / 8
	counts = s.countLoop(l)
	s.depth -= maxDepth / 8
	s.counting--
	for _, e := range s.provisional {
		e.forgetRanges()
	}
	if s.counting == 0 {
		s.provisional = s.provisional[:0]
	}
	if s.counts[l] = counts; s.resolving > 0 {
		s.counted = append(s.counted, l)
	}
	return counts
}

func (s *Evolution) isCounting(l *analysis.Loop) bool {
	counts, started := s.counts[l]
	return started && counts == nil
}

// MaxBackedges is a number that a loop's count cannot exceed.
func (s *Evolution) MaxBackedges(l *analysis.Loop) (apint.Int, bool) {
	return s.Counts(l).ConstantMax.Int()
}

// TripCount is how often the header runs, given a count of backedges that may be nil; 0 if that is
// not a constant below 2^32.
func TripCount(backedges *Expr) uint64 {
	if n, ok := backedges.Int(); ok && n.ActiveBits() <= 32 && n.Uint64() < 1<<32-1 {
		return n.Uint64() + 1
	}
	return 0
}

// Trips is how often a loop's header runs, in an integer type, given its count of backedges.
func (s *Evolution) Trips(l *analysis.Loop, backedges *Expr, t *ir.Type) *Expr {
	if t.Bits() > backedges.Width() && s.HoldsAtEntry(l, ir.NE, backedges, s.Const(backedges.typ, -1)) {
		return s.Extend(ZExt, s.Plus(backedges, 1), t)
	}
	return s.Plus(s.Resize(ZExt, backedges, t), 1)
}

// TripMultiple is a number that divides how often the header runs, given a count that may be nil.
func (s *Evolution) TripMultiple(backedges *Expr) uint64 {
	if backedges == nil {
		return 1
	} else if trips := TripCount(backedges); trips != 0 {
		return trips
	}
	return 1 << min(s.TrailingZeros(s.Plus(backedges, 1)), 31)
}

func (s *Evolution) countLoop(l *analysis.Loop) *Counts {
	exiting := slices.DeleteFunc(l.Exiting(), func(b *ir.Block) bool {
		br := b.Last()
		return br.IsCondBr() && (ir.IsOne(br.Operand(0)) && l.Contains(br.Succ(0)) || ir.IsZero(br.Operand(0)) && l.Contains(br.Succ(1)))
	})
	counts := &Counts{exiting: exiting, exits: make([]Count, len(exiting))}
	for i, b := range exiting {
		var count Count
		if l.Latch() != nil && s.tree.Dominates(b, l.Latch()) {
			count = s.completed(l, s.countExit(exit{l, len(exiting) == 1}, b.Last()))
		}
		if counts.exits[i] = count; i == 0 {
			counts.Count = count
		} else {
			counts.Count = s.earlier(counts.Count, count, SeqUMin)
		}
	}
	return counts
}

// completed fills in the bounds that follow from an exact count.
func (s *Evolution) completed(l *analysis.Loop, c Count) Count {
	if c.Exact != nil && !s.IsAvailableAtEntry(c.Exact, l) {
		c.Exact = nil
	}
	if c.Exact != nil && (c.ConstantMax == nil || c.Exact.kind == Constant) {
		c.ConstantMax = s.Number(s.RangeAtEntry(l, c.Exact, false).UMax())
	}
	if c.SymbolicMax == nil || !s.IsAvailableAtEntry(c.SymbolicMax, l) {
		c.SymbolicMax = c.ConstantMax
	}
	if c.Exact != nil {
		c.SymbolicMax = c.Exact
	}
	return c
}

// earlier is the count of a loop that leaves as soon as either of two tests says so.
func (s *Evolution) earlier(a, b Count, kind Kind) (both Count) {
	least := func(kind Kind, x, y *Expr) *Expr {
		if x == nil {
			return y
		} else if y == nil {
			return x
		}
		t := s.module.Int(max(x.Width(), y.Width()))
		return s.MinMax(kind, s.Extend(ZExt, x, t), s.Extend(ZExt, y, t))
	}
	if a.Exact != nil && b.Exact != nil {
		both.Exact = least(kind, a.Exact, b.Exact)
	}
	both.ConstantMax, both.SymbolicMax = least(UMin, a.ConstantMax, b.ConstantMax), least(kind, a.SymbolicMax, b.SymbolicMax)
	return both
}

// exit is a test being counted.
type exit struct {
	loop   *analysis.Loop
	isOnly bool // nothing else leaves the loop
}

func (s *Evolution) countExit(x exit, terminator *ir.Instr) Count {
	if terminator.IsCondBr() {
		return s.countCondition(x, terminator.Operand(0), x.loop.Contains(terminator.Succ(0)), 0)
	}
	leaving := slices.DeleteFunc(slices.Collect(terminator.Succs()), x.loop.Contains)
	if terminator.Op() != ir.Switch || len(leaving) != 1 || leaving[0] == terminator.Succ(0) {
		return Count{}
	}
	value, _ := terminator.Case(slices.Index(slices.Collect(terminator.Succs()), leaving[0]) - 1)
	return s.countCompare(x, ir.NE, s.Of(terminator.Operand(0)), s.Of(value))
}

// CountOf counts a loop as if it went on just while one condition, which every iteration tests, equals staysIf.
func (s *Evolution) CountOf(l *analysis.Loop, condition ir.Value, staysIf bool) Count {
	return s.completed(l, s.countCondition(exit{loop: l}, condition, staysIf, 0))
}

// countCondition counts a loop that goes on while a condition equals staysIf.
func (s *Evolution) countCondition(x exit, condition ir.Value, staysIf bool, depth int) Count {
	if first, second, ok := facts.Conjuncts(condition, staysIf); ok && depth < 4 {
		kind := SeqUMin
		if ir.AsOp(condition, ir.Select) == nil {
			kind = UMin
		}
		part := func(v ir.Value) Count {
			return s.completed(x.loop, s.countCondition(exit{loop: x.loop}, v, staysIf, depth+1))
		}
		return s.earlier(part(first), part(second), kind)
	}
	if n, ok := ir.AsInt(condition); ok && n.IsOne() != staysIf {
		return Count{Exact: s.Const(condition.Type(), 0)}
	}
	var count Count
	if test := ir.AsOp(condition, ir.ICmp); test != nil {
		p := test.Predicate()
		if !staysIf {
			p = p.Inverse()
		}
		count = s.countCompare(x, p, s.Of(test.Operand(0)), s.Of(test.Operand(1)))
	}
	if count.Exact == nil && count.ConstantMax == nil {
		count.Exact = s.countByRunning(x.loop, condition, staysIf)
	}
	return count
}

// countCompare counts a loop that goes on while "a p b".
func (s *Evolution) countCompare(x exit, p ir.Predicate, a, b *Expr) Count {
	l := x.loop
	if a, b = s.AtScope(a, l), s.AtScope(b, l); s.IsInvariant(a, l) && !s.IsInvariant(b, l) {
		p, a, b = p.Swapped(), b, a
	}
	if a, b = s.AsInt(a), s.AsInt(b); a == nil {
		return Count{}
	}
	if p == ir.NE {
		return s.countToZero(x, s.Sub(a, b))
	}
	if !a.IsAffineIn(l) {
		if s.isEvident(p.Inverse(), a, b) && s.IsInvariant(a, l) {
			return Count{Exact: s.Const(a.typ, 0)}
		}
		return Count{}
	}
	if p == ir.EQ {
		if distance, ok := s.constantDistance(a.Start(), b); ok && !distance.IsZero() {
			return Count{Exact: s.Const(a.typ, 0)}
		} else if ok && a.Step().kind == Constant {
			return Count{Exact: s.Const(a.typ, 1)}
		}
		return Count{}
	}
	if !p.IsStrict() {
		if !s.hasRoomBeyond(x, p, a, b) {
			return Count{}
		}
		p, b = p.Strict(), s.Plus(b, direction(p))
	}
	return s.countToBound(x, p, a, b)
}

// direction is 1 if a counter that is compared so goes up to its bound, and -1 if it goes down.
func direction(p ir.Predicate) int64 {
	if p.IsLess() {
		return 1
	}
	return -1
}

// hasRoomBeyond reports whether "a <= b" can be written "a < b+1", or "a >= b" as "a > b-1".
func (s *Evolution) hasRoomBeyond(x exit, p ir.Predicate, a, b *Expr) bool {
	extreme := extremeFor(p, b.Width())
	if !s.rangeOf(b, p.IsSigned()).Contains(extreme) {
		return true
	}
	if !s.IsAvailableAtEntry(b, x.loop) {
		return false
	}
	// Against the extreme value the test always holds: the loop would never end, or its counter would wrap.
	mustEnd := s.MustEnd(x.loop) || a.Has(flagFor(p)) && a.Step().kind == Constant
	return x.isOnly && s.HasNoAbnormalExits(x.loop) && mustEnd || s.HoldsAtEntry(x.loop, ir.NE, b, s.Number(extreme))
}

// extremeFor is the last value that a counter which is compared so could reach.
func extremeFor(p ir.Predicate, width int) apint.Int {
	switch {
	case p.IsSigned() && p.IsLess():
		return apint.SignedMax(width)
	case p.IsSigned():
		return apint.SignedMin(width)
	case p.IsLess():
		return apint.AllOnes(width)
	}
	return apint.Zero(width)
}

// MustEnd reports whether running a loop for ever would be undefined behaviour.
func (s *Evolution) MustEnd(l *analysis.Loop) bool {
	f := l.Function()
	if f.HasAttr(ir.AttrWillReturn) {
		return true
	}
	if !f.HasAttr(ir.AttrMustProgress) && l.Hint("llvm.loop.mustprogress") == nil {
		return false
	}
	return !l.Has(analysis.MayBeSeen)
}
