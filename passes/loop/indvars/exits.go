package indvars

// This file decides a loop's exits from their counts: never taken, taken at once, or known beforehand.

import (
	"math"
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/induction"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// exitBranches lists the two-way branches that leave the loop in its own blocks and that every
// iteration meets, in the order in which it meets them.
func (p *pass) exitBranches() (branches []*ir.Instr) {
	for b := p.Loop.Latch(); p.Loop.Contains(b); b = p.tree.Idom(b) {
		if p.loops.Of(b) == p.Loop && b.Last().IsCondBr() && p.Loop.IsExiting(b) {
			branches = append(branches, b.Last())
		}
	}
	slices.Reverse(branches)
	return branches
}

func (p *pass) staysIfTrue(br *ir.Instr) bool { return p.Loop.Contains(br.Succ(0)) }

func (p *pass) countOf(br *ir.Instr) scev.Count { return p.Scev.Counts(p.Loop).Exit(br.Block()) }

func (p *pass) setCondition(br *ir.Instr, condition ir.Value) {
	p.Retire(br.Operand(0))
	br.SetOperand(0, condition)
}

// conditionTo is the constant that makes a branch stay in the loop, or leave it.
func (p *pass) conditionTo(stay bool, br *ir.Instr) ir.Value {
	return br.Type().Context().Bool(stay == p.staysIfTrue(br))
}

// sameWidth extends the narrower of two counts.
func (p *pass) sameWidth(a, b *scev.Expr) (*scev.Expr, *scev.Expr) {
	t := a.Type().Context().Int(max(a.Width(), b.Width()))
	return p.Scev.Extend(scev.ZExt, a, t), p.Scev.Extend(scev.ZExt, b, t)
}

// narrowExitTests compares a value itself, rather than its zero extension, with a bound that fits its
// type. Scalar evolution can count more of those.
func (p *pass) narrowExitTests() (changed bool) {
	for _, b := range p.Loop.Exiting() {
		if !b.Last().IsCondBr() {
			continue
		}
		test := ir.AsOp(b.Last().Operand(0), ir.ICmp)
		for side := 0; side < 2 && test != nil && test.HasOneUse() && !test.Predicate().IsEquality(); side++ {
			zext, bound := ir.AsOp(test.Operand(side), ir.ZExt), test.Operand(1-side)
			if zext == nil || p.Loop.IsInvariant(zext) || !p.Loop.IsInvariant(bound) {
				continue
			}
			narrow := zext.Operand(0)
			narrows := zext.HasOneUse() || p.Scev.Of(narrow).Kind() == scev.AddRec
			if !narrows && test.Predicate().IsUnsigned() || p.Scev.RangeAtEntry(p.Loop, p.Scev.Of(bound), false).ActiveBits() > narrow.Type().Bits() {
				continue
			}
			p.cx.Did(test, "both sides of %v fit in %v, so it is an unsigned comparison of such values", test, narrow.Type())
			if test.SetPredicate(test.Predicate().Unsigned()); narrows {
				test.DropFlags(ir.SameSign)
				test.SetOperand(side, narrow)
				test.SetOperand(1-side, edit.Before(p.Loop.Preheader().Last()).Cast(ir.Trunc, bound, narrow.Type(), ""))
				p.Retire(zext)
			}
			changed = true
		}
	}
	return changed
}

func (p *pass) foldExits() (changed bool) {
	s, most := p.Scev, p.Scev.Counts(p.Loop).SymbolicMax
	var earlier []*scev.Expr
	endsEarlier := false // an exit before this one is taken in the last possible iteration
	for _, br := range p.exitBranches() {
		count := p.countOf(br)
		switch {
		case br.Operand(0) == p.conditionTo(false, br):
			p.keepFirstIteration() // the counts still hold
			return changed
		case ir.IsConstant(br.Operand(0)) || most == nil:
		case count.Exact == nil:
			changed = p.settleCondition(br, most, endsEarlier) || changed
		case count.Exact.Is(0):
			p.cx.Did(br, "the loop leaves from %v in its first iteration", br.Block())
			p.setCondition(br, p.conditionTo(false, br))
			p.keepFirstIteration()
			return true
		default:
			if a, b := p.sameWidth(most, count.Exact); s.HoldsAtEntry(p.Loop, ir.ULT, a, b) || slices.Contains(earlier, count.Exact) {
				p.cx.Did(br, "the loop never leaves from %v: another exit always comes first", br.Block())
				p.setCondition(br, p.conditionTo(true, br))
				changed = true
			}
			earlier = append(earlier, count.Exact)
		}
		endsEarlier = endsEarlier || count.SymbolicMax == most
	}
	return changed
}

// keepFirstIteration replaces the phis of a loop that never goes round by their starts, and simplifies
// what they feed.
func (p *pass) keepFirstIteration() {
	var work []*ir.Instr
	replace := func(in *ir.Instr, v ir.Value) {
		work = slices.AppendSeq(work, in.Users())
		p.Replace(in, v)
	}
	for _, phi := range p.phis() {
		p.cx.Did(phi, "the loop never goes round, so %v is always %v", phi, p.start(phi))
		replace(phi, p.start(phi))
	}
	for len(work) > 0 {
		in := work[len(work)-1]
		if work = work[:len(work)-1]; in.HasUses() && p.Loop.Contains(in.Block()) {
			if v := simplify.Instr(in, facts.Query{Dom: p.tree}); v != nil && v != in && edit.KeepsLCSSA(p.loops, in, v) {
				replace(in, v)
			}
		}
	}
}

// settleCondition looks at each comparison that must hold for an uncounted exit not to be taken, given
// a bound on the backedges. It replaces those whose result does not depend on the iteration.
func (p *pass) settleCondition(br *ir.Instr, most *scev.Expr, endsEarlier bool) (changed bool) {
	tests := p.testsOf(br)
	// A test that fails in the last possible iteration leaves nothing for the others to decide then.
	deciders := slices.DeleteFunc(slices.Clone(tests), func(test *ir.Instr) bool {
		return len(tests) == 1 || p.Scev.CountOf(p.Loop, test, p.staysIfTrue(br)).Exact != most
	})
	for _, test := range tests {
		v := p.settled(br, test, most)
		isOther := func(decider *ir.Instr) bool { return decider != test }
		if v == nil && (endsEarlier || slices.ContainsFunc(deciders, isOther)) {
			v = p.settled(br, test, p.Scev.Plus(most, -1))
		}
		if v != nil {
			p.cx.Did(test, "if %v lets the first iteration go on, it lets all the others", test)
			p.Replace(test, v)
			deciders, changed = slices.DeleteFunc(deciders, func(decider *ir.Instr) bool { return decider == test }), true
		}
	}
	return changed
}

// testsOf lists the comparisons that must all come out one way for a branch to stay in the loop, and serve nothing else.
func (p *pass) testsOf(br *ir.Instr) (tests []*ir.Instr) {
	for work := []ir.Value{br.Operand(0)}; len(work) > 0; work = work[1:] {
		if !work[0].HasOneUse() || p.Loop.IsInvariant(work[0]) {
			continue
		}
		if x, y, ok := facts.Conjuncts(work[0], p.staysIfTrue(br)); ok {
			work = append(work, x, y)
		} else if test := ir.AsOp(work[0], ir.ICmp); test != nil {
			tests = append(tests, test)
		}
	}
	return tests
}

// settled is a value from before the loop that can stand for a test in iterations 0 to last, or nil.
func (p *pass) settled(br, test *ir.Instr, last *scev.Expr) ir.Value {
	s, l, stays := p.Scev, p.Loop, test.Predicate()
	rec, bound := p.SeenBy(br, test.Operand(0)), p.SeenBy(br, test.Operand(1))
	if v := p.Decide(br.Block(), stays, rec, bound); v != nil {
		return v
	}
	if !s.IsInvariant(bound, l) {
		stays, rec, bound = stays.Swapped(), bound, rec
	}
	written := stays
	if !p.staysIfTrue(br) {
		stays = stays.Inverse()
	}
	if stays.IsEquality() || !rec.IsAffineIn(l) || !rec.Type().IsInt() || !rec.Step().Is(1) && !rec.Step().Is(-1) ||
		s.Range(last).ActiveBits() > rec.Width() || !p.IsCheapAtEntry(math.MaxInt, rec.Start(), bound) {
		return nil
	}
	// If the test holds at both ends of a path that does not wrap, it holds all along it.
	towards := ir.ULE
	if stays.IsSigned() {
		towards = ir.SLE
	}
	if rec.Step().Is(-1) {
		towards = towards.Swapped()
	}
	end := s.AtIteration(rec, last)
	if !s.HoldsOnBackedge(l, stays, end, bound) || !s.HoldsIn(br.Block(), towards, rec.Start(), end) {
		return nil
	}
	if s.HoldsAtEntry(l, stays, rec.Start(), bound) {
		return p.conditionTo(true, br)
	}
	return edit.Before(l.Preheader().Last()).Compare(written, p.AtEntry(rec.Start()), p.AtEntry(bound), test.Name()+".first_iter")
}

// predicateExits makes a loop without effects leave in its first iteration, by the exit that it would
// have come to in the end.
func (p *pass) predicateExits() (changed bool) {
	l, total := p.Loop, p.Scev.Counts(p.Loop).Exact
	if total == nil || l.Has(analysis.HasSideEffects) || !p.IsCheapAtEntry(math.MaxInt, total) {
		return false
	}
	branches := p.exitBranches()
	for _, b := range l.Exiting() { // any other kind of exit might come first
		if !slices.Contains(branches, b.Last()) {
			branches = slices.DeleteFunc(branches, func(br *ir.Instr) bool { return !p.tree.Dominates(br.Block(), b) })
		}
	}
	for _, br := range branches {
		exit, stays, count := br.Succ(0), ir.EQ, p.countOf(br).Exact
		if p.staysIfTrue(br) {
			exit, stays = br.Succ(1), ir.NE
		}
		if ir.IsConstant(br.Operand(0)) || p.passesValues(exit) || count == nil || !p.IsCheapAtEntry(math.MaxInt, count) {
			break
		}
		if !changed && induction.MayHang(p.Scev, l) != nil { // asked last, as it counts every inner loop
			break
		}
		p.cx.Did(br, "nothing can tell the loop's iterations apart, so whether it leaves from %v is decided before it starts", br.Block())
		p.cx.NewlyInvariant = l
		if changed = true; count == total {
			p.setCondition(br, p.conditionTo(false, br))
			continue
		}
		b, own, whole := edit.Before(l.Preheader().Last()), p.AtEntry(count), p.AtEntry(total)
		p.setCondition(br, b.Compare(stays, b.Resize(ir.ZExt, own, whole.Type(), ""), whole, ""))
	}
	return changed
}

// passesValues reports whether an exit has phis, other than those that have been replaced.
func (p *pass) passesValues(exit *ir.Block) bool {
	return slices.ContainsFunc(slices.Collect(exit.Phis()), (*ir.Instr).HasUses)
}
