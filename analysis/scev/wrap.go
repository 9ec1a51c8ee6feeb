package scev

// This file finds out that an expression does not wrap. An instruction's nsw only makes its own
// result poison, while an expression is shared by all that compute it. So a flag carries over only if
// wrapping would have led to undefined behaviour.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

func writtenFlags(in *ir.Instr) (flags Flags) {
	if in.Has(ir.NUW) || in.Has(ir.Disjoint) {
		flags |= NUW
	}
	if in.Has(ir.NSW) || in.Has(ir.Disjoint) {
		flags |= NSW
	}
	return flags
}

// neverPoison reports whether an instruction runs whenever its operands come to exist, and must then
// not be poison.
func (s *Evolution) neverPoison(in *ir.Instr, operands ...*Expr) bool {
	scope := in.Function().Entry().First()
	for _, operand := range operands {
		operand.Any(func(e *Expr) bool {
			def := ir.AsInstr(e.value)
			if e.kind == AddRec {
				def = e.loop.Header().First()
			}
			if def != nil && s.tree.AvailableAt(scope, def) {
				scope = def
			}
			return false
		})
	}
	return s.alwaysLeadsTo(scope, in) && facts.UBIfPoison(in)
}

func (s *Evolution) alwaysLeadsTo(from, to *ir.Instr) bool {
	const scanLimit = 64
	if from.Block() != to.Block() {
		if l := s.loops.Of(to.Block()); l == nil || l.Header() != to.Block() || l.Preheader() != from.Block() {
			return false
		}
	}
	for range scanLimit {
		switch {
		case from == to:
			return true
		case !from.AlwaysContinues():
			return false
		case from.Next() != nil:
			from = from.Next()
		case from.Block() != to.Block():
			from = to.Block().First()
		default:
			return false
		}
	}
	return false
}

// poisonIsFatal reports whether poison in a value of a loop would reach an operand that must not be
// poison, in an instruction that the caller accepts.
func poisonIsFatal(v *ir.Instr, l *analysis.Loop, accept func(*ir.Instr) bool) bool {
	const searchLimit = 32
	poisoned := append(make([]*ir.Instr, 0, searchLimit), v)
	for i := 0; i < len(poisoned) && i < searchLimit; i++ {
		for u := range poisoned[i].Uses() {
			switch user := u.Instr(); {
			case !l.Contains(user.Block()):
			case facts.MustBeDefined(user, u.Index()) && accept(user):
				return true
			case facts.PropagatesPoison(user, u.Index()) && !slices.Contains(poisoned, user):
				poisoned = append(poisoned, user)
			}
		}
	}
	return false
}

// checkedEveryIteration reports whether no iteration in which a value is poison can have any effect.
func (s *Evolution) checkedEveryIteration(v *ir.Instr, l *analysis.Loop) bool {
	return poisonIsFatal(v, l, func(user *ir.Instr) bool {
		if s.alwaysLeadsTo(l.Header().First(), user) {
			return true
		}
		skipsIt := func(end *ir.Block) bool { return !s.tree.Dominates(user.Block(), end) }
		return !slices.ContainsFunc(l.Exiting(), skipsIt) && !slices.ContainsFunc(l.Latches(), skipsIt) && s.HasNoAbnormalExits(l)
	})
}

// checkedBeforeBackedge reports whether the backedge is never taken while a value is poison.
func (s *Evolution) checkedBeforeBackedge(v *ir.Instr, l *analysis.Loop) bool {
	return l.Latch() != nil && poisonIsFatal(v, l, func(user *ir.Instr) bool { return s.tree.Dominates(user.Block(), l.Latch()) })
}

// HasNoAbnormalExits reports whether nothing in a loop can throw, or stop the program, or hang in a call.
func (s *Evolution) HasNoAbnormalExits(l *analysis.Loop) bool {
	return !l.Has(analysis.MayStop)
}

// NeverWraps reports whether an affine recurrence has NUW or NSW, and tries to prove it first: from
// its range, or from a test that guards the backedge.
func (s *Evolution) NeverWraps(rec *Expr, flag Flags) bool {
	if rec.Has(flag) || rec.attempted&flag != 0 || s.isCounting(rec.loop) {
		return rec.Has(flag)
	}
	if !s.proving {
		rec.attempted |= flag
	}
	s.learnFromRanges(rec)
	onBackedge := func(p ir.Predicate, a, b *Expr) bool { return s.HoldsOnBackedge(rec.loop, p, a, b) }
	if !rec.Has(flag) && (s.travelFits(rec, flag == NSW, flag == NSW) || s.stepIsSafe(rec, rec.Step(), flag, onBackedge)) {
		rec.learn(flag)
	}
	return rec.Has(flag)
}

func (s *Evolution) learnFromRanges(rec *Expr) {
	if most, ok := s.MaxBackedges(rec.loop); ok && most.ActiveBits()+s.SignedRange(rec.Step()).SignificantBits() <= rec.Width() {
		rec.learn(NW)
	}
	if !rec.Has(NSW) && apint.AddNoWrapRegion(s.SignedRange(rec.Step()), apint.NSW).ContainsRange(s.SignedRange(rec)) {
		rec.learn(NSW)
	}
	if !rec.Has(NUW) && apint.AddNoWrapRegion(s.Range(rec.Step()), apint.NUW).ContainsRange(s.Range(rec)) {
		rec.learn(NUW)
	}
}

// stepIsSafe reports whether adding step to a value cannot wrap, given a way to prove comparisons.
func (s *Evolution) stepIsSafe(v, step *Expr, flag Flags, holds func(ir.Predicate, *Expr, *Expr) bool) bool {
	width := v.Width()
	switch steps := s.SignedRange(step); {
	case v.typ.IsPointer():
		return false
	case flag == NUW:
		return holds(ir.ULT, v, s.Number(s.Range(step).UMax().Neg()))
	case steps.SMin().IsPositive():
		return holds(ir.SLT, v, s.Number(apint.SignedMin(width).Sub(steps.SMax())))
	case steps.IsNegative():
		return holds(ir.SGT, v, s.Number(apint.SignedMax(width).Sub(steps.SMin())))
	}
	return false
}

// travelFits reports whether a recurrence stays within its type for as long as its loop can run,
// with its start and its step each read as signed or as unsigned.
func (s *Evolution) travelFits(rec *Expr, signedStart, signedStep bool) bool {
	most, ok := s.MaxBackedges(rec.loop)
	if !ok {
		return false
	}
	width, steps, starts := rec.Width(), s.rangeOf(rec.Step(), signedStep), s.rangeOf(rec.Start(), signedStart)
	roomBelow, roomAbove := starts.UMin(), starts.UMax().Not()
	if signedStart {
		roomBelow, roomAbove = starts.SMin().Sub(apint.SignedMin(width)), apint.SignedMax(width).Sub(starts.SMax())
	}
	zero := apint.Zero(width)
	down, up := zero, steps.UMax()
	if signedStep {
		down, up = steps.SMin().SMin(zero).Neg(), steps.SMax().SMax(zero)
	}
	fits := func(step, room apint.Int) bool {
		travel, overflows := step.UMulOverflow(most.ZExt(width))
		return step.IsZero() || most.ActiveBits() <= width && !overflows && travel.ULE(room)
	}
	return fits(down, roomBelow) && fits(up, roomAbove)
}

// staysAboveZero reports whether a recurrence that counts down never passes below zero, unsigned.
func (s *Evolution) staysAboveZero(rec *Expr) bool {
	steps := s.SignedRange(rec.Step())
	if !steps.IsNegative() || s.isCounting(rec.loop) {
		return false
	}
	return s.travelFits(rec, false, true) || s.HoldsOnBackedge(rec.loop, ir.UGT, rec, s.Number(steps.SMin().Not()))
}
