package indvars

// This file is linear function test replacement: an exit whose count is known comes to test whether a
// counter that goes up by one has reached a limit. The other counters may then be dead.

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/expand"
)

func (p *pass) replaceExitTests() {
	for _, br := range p.exitBranches() {
		count := p.countOf(br).Exact
		if count == nil || count.Is(0) || p.isPlainTest(br.Operand(0)) {
			continue
		}
		counter := p.bestCounter(br, count)
		switch {
		case counter == nil:
		case p.IsCheapAtEntry(expand.CheapBudget, count):
			p.replaceExitTest(br, counter, count)
		default:
			p.cx.Missed(br, "the exit from %v keeps its test: computing how often the loop runs would cost too much", br.Block())
		}
	}
}

// isPlainTest reports whether a condition is fixed, or asks whether a counter equals something fixed.
func (p *pass) isPlainTest(condition ir.Value) bool {
	test := ir.AsOp(condition, ir.ICmp)
	if test == nil || !test.Predicate().IsEquality() || p.Loop.IsInvariant(test) {
		return p.Loop.IsInvariant(condition)
	}
	for side := range 2 {
		phi := ir.AsInstr(test.Operand(side))
		if phi != nil && phi.Op() != ir.Phi {
			phi = p.counterOf(phi)
		}
		if phi != nil && p.Loop.IsInvariant(test.Operand(1-side)) && phi.Block() == p.Loop.Header() && p.counterOf(p.increment(phi)) == phi {
			return true
		}
	}
	return false
}

func compares(br, v *ir.Instr) bool {
	test := ir.AsOp(br.Operand(0), ir.ICmp)
	return test != nil && (test.Operand(0) == v || test.Operand(1) == v)
}

// canTest reports whether a phi goes up by one, is wide enough to count so far, and may be branched on.
func (p *pass) canTest(br, phi *ir.Instr, count *scev.Expr) bool {
	if !scev.Describes(phi.Type()) {
		return false
	}
	rec, step := p.Scev.Of(phi), p.increment(phi)
	if !rec.IsAffineIn(p.Loop) || !rec.Step().Is(1) || p.counterOf(step) != phi || rec.Width() < count.Width() ||
		!phi.Type().Context().Layout().IsNativeInt(rec.Width()) || !p.Expander.IsSafe(rec.Start(), br) {
		return false
	}
	if compares(br, phi) || compares(br, step) {
		return true
	}
	start := p.start(phi)
	return !mayBeUndef(start) && (p.Scev.IsCheckedBefore(phi, br) || phi.Type().IsInt() && facts.Query{Dom: p.tree}.NotPoison(start))
}

// mayBeUndef reports whether a value depends on anything but constants, through arithmetic and phis.
func mayBeUndef(v ir.Value) bool {
	const searchLimit = 16
	seen := []ir.Value{v}
	for i := 0; i < len(seen); i++ {
		in := ir.AsInstr(seen[i])
		if ir.IsConstant(seen[i]) && !ir.IsUndefOrPoison(seen[i]) {
			continue
		} else if in == nil || in.IsCall() || in.MayReadMemory() || len(seen) > searchLimit {
			return true
		}
		for _, operand := range in.Operands() {
			if !slices.Contains(seen, operand) {
				seen = append(seen, operand)
			}
		}
	}
	return false
}

// onlyCounts reports whether a counter is used by nothing but an exit's test.
func (p *pass) onlyCounts(br, phi *ir.Instr) bool {
	step := p.increment(phi)
	isOther := func(user *ir.Instr) bool { return user != phi && user != step && user != br.Operand(0) }
	return !slices.ContainsFunc(slices.AppendSeq(slices.Collect(phi.Users()), step.Users()), isOther)
}

// bestCounter prefers one that is needed anyway, then one that starts at zero, then a wide one.
func (p *pass) bestCounter(br *ir.Instr, count *scev.Expr) (best *ir.Instr) {
	fromZero := func(phi *ir.Instr) bool { return p.Scev.Of(phi).Start().Is(0) }
	for _, phi := range p.phis() {
		switch {
		case !p.canTest(br, phi, count):
		case best == nil || p.onlyCounts(br, best):
			best = phi
		case p.onlyCounts(br, phi):
		case fromZero(phi) && !fromZero(best), fromZero(phi) == fromZero(best) && p.Scev.Of(phi).Width() > p.Scev.Of(best).Width():
			best = phi
		}
	}
	return best
}

func (p *pass) replaceExitTest(br, phi *ir.Instr, count *scev.Expr) {
	s, step, tested := p.Scev, p.increment(phi), phi
	if br.Block() == p.Loop.Latch() && (phi.Type().IsInt() || s.IsCheckedBefore(step, br)) {
		tested = step
	}
	if phi.Type().IsInt() {
		p.keepProvenFlags(br, step)
	}
	rec := s.Of(phi)
	if phi.Type().IsInt() && (rec.Start().Kind() != scev.Constant || count.Kind() != scev.Constant) {
		rec = s.Trunc(rec, count.Type()) // a narrow limit is cheaper
	}
	if tested == step {
		rec = s.Next(rec)
	}
	b, counter, limit := edit.Before(br), ir.Value(tested), p.Expander.Expand(s.AtIteration(rec, count), br)
	if old := ir.AsInstr(br.Operand(0)); old != nil {
		b.Loc = old.Loc()
	}
	if limit.Type() != tested.Type() {
		low := s.Trunc(s.Of(tested), limit.Type())
		kinds := []scev.Kind{scev.ZExt, scev.SExt}
		if i := slices.IndexFunc(kinds, func(kind scev.Kind) bool { return s.Extend(kind, low, tested.Type()) == s.Of(tested) }); i >= 0 {
			limit = b.Cast(castFor(kinds[i]), limit, tested.Type(), "wide.trip.count")
			edit.MakeInvariant(p.Loop, limit)
		} else {
			counter = b.Cast(ir.Trunc, tested, limit.Type(), "lftr.wideiv")
		}
	}
	predicate := ir.EQ
	if p.staysIfTrue(br) {
		predicate = ir.NE
	}
	p.cx.Did(br, "the exit from %v now tests whether %v has reached %v", br.Block(), tested, limit)
	p.setCondition(br, b.Compare(predicate, counter, limit, "exitcond"))
}

// keepProvenFlags drops the promises of an increment that may be broken. That was harmless while
// nothing branched on the result.
func (p *pass) keepProvenFlags(br, step *ir.Instr) {
	if step.Op() != ir.Add {
		step.DropFlags(ir.NUW | ir.NSW)
		return
	}
	s, isChecked := p.Scev, p.Scev.IsCheckedBefore(step, br)
	keep := func(flag ir.Flags, known scev.Flags, rangeOf func(*scev.Expr) apint.Range) {
		fits := facts.NoWrapRegion(ir.Add, rangeOf(s.Of(step.Operand(1))), flag).ContainsRange(rangeOf(s.Of(step.Operand(0))))
		isRecorded := s.Of(step).Has(known) && (isChecked || s.KeepsPromise(step, flag))
		if !isRecorded && !fits {
			step.DropFlags(flag)
		}
	}
	keep(ir.NUW, scev.NUW, s.Range)
	keep(ir.NSW, scev.NSW, s.SignedRange)
}
