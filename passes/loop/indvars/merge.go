package indvars

// This file merges counters that always hold the same number.

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// counterOf is the header phi that a value steps by a fixed amount, or nil.
func (p *pass) counterOf(step *ir.Instr) *ir.Instr {
	if step == nil || step.NumOperands() != 2 || step.Op() != ir.Add && step.Op() != ir.Sub && step.Op() != ir.GetElementPtr {
		return nil
	}
	for i := range 2 {
		phi := ir.AsOp(step.Operand(i), ir.Phi)
		if phi != nil && phi.Block() == p.Loop.Header() && p.Loop.IsInvariant(step.Operand(1-i)) && (i == 0 || step.Op() == ir.Add) {
			return phi
		}
	}
	return nil
}

// hoistIncrement makes an increment available at an instruction, if need be by moving it there.
func (p *pass) hoistIncrement(step, to *ir.Instr) bool {
	if p.tree.AvailableAt(step, to) {
		return true
	}
	if to.Op() == ir.Phi || p.counterOf(step) == nil || !p.tree.Dominates(to.Block(), step.Block()) || p.loops.Of(to.Block()) != p.loops.Of(step.Block()) {
		return false
	}
	step.MoveBefore(to)
	return true
}

// reprove leaves an instruction, which is getting new users, with just the flags that can be proved.
func (p *pass) reprove(in *ir.Instr) {
	in.DropPoisonPromises()
	in.AddFlags(p.Scev.ProvenFlags(in))
}

func (p *pass) mergeCounters() {
	s, phis := p.Scev, p.phis()
	slices.SortStableFunc(phis, func(a, b *ir.Instr) int { return b.Type().Bits() - a.Type().Bits() })
	truncationIsFree := cost.For(p.Loop.Function()).HasTarget()
	first := map[*scev.Expr]*ir.Instr{}
	for _, phi := range phis {
		if v := p.fixedValue(phi); v != nil {
			p.cx.Did(phi, "%v is %v in every iteration", phi, v)
			p.Replace(phi, v)
			continue
		}
		if !scev.Describes(phi.Type()) {
			continue
		}
		e, narrowest := s.Of(phi), phis[len(phis)-1].Type()
		if kept := first[e]; kept != nil {
			p.mergeCounter(phi, kept)
			continue
		}
		if first[e] = phi; truncationIsFree && e.Kind() == scev.AddRec && narrowest.IsInt() && narrowest.Bits() < phi.Type().Bits() {
			first[s.Trunc(e, narrowest)] = phi
		}
	}
}

func (p *pass) fixedValue(phi *ir.Instr) ir.Value {
	if phi.Type().IsInt() {
		if n, ok := p.Scev.Of(phi).Int(); ok {
			return ir.ConstAP(phi.Type(), n)
		}
	}
	return facts.Query{Dom: p.tree}.PhiValue(phi)
}

// mergeCounter replaces a phi, and its increment if it can, with an equal one or the low bits of one.
func (p *pass) mergeCounter(phi, kept *ir.Instr) {
	s, step, keptStep := p.Scev, p.increment(phi), p.increment(kept)
	if step == nil || keptStep == nil {
		return
	}
	next := s.Of(keptStep)
	if phi.Type().IsInt() {
		next = s.Trunc(next, phi.Type())
	}
	sharesStep := step != keptStep && next == s.Of(step) && keptStep.Op() != ir.Phi && !keptStep.IsTerminator() &&
		edit.KeepsLCSSA(p.loops, step, keptStep) && p.hoistIncrement(keptStep, step)
	if !p.weakenFor(kept, phi) {
		return
	}
	if p.widenedFrom[kept] != phi {
		p.cx.Did(phi, "%v counts just as %v does, so one of them is enough", phi, kept)
	}
	lowBits := func(v, at *ir.Instr) ir.Value { return edit.Before(at).Cast(ir.Trunc, v, phi.Type(), "indvars") }
	if sharesStep {
		p.Replace(step, lowBits(keptStep, keptStep.Next()))
	}
	p.Replace(phi, lowBits(kept, p.Loop.Header().FirstInsertionPoint()))
}

// weakenFor sees to it that a counter and its increment are not poison where those of an equal one are
// not, and reports whether it could.
func (p *pass) weakenFor(kept, other *ir.Instr) bool {
	keptStep, step := p.increment(kept), p.increment(other)
	isWideForm, startsAlike := p.widenedFrom[kept] == other, p.start(kept) == p.start(other)
	stepsAlike := p.counterOf(step) == other && p.counterOf(keptStep) == kept && step.Op() == keptStep.Op()
	switch {
	case startsAlike && step == keptStep:
	case stepsAlike && (isWideForm || startsAlike && step.Operand(1) == keptStep.Operand(1) && step.ElemType() == keptStep.ElemType()):
		shared := step.Flags() & keptStep.Flags()
		p.reprove(keptStep)
		keptStep.AddFlags(shared)
	case isWideForm:
		p.reprove(keptStep)
	default:
		return p.Expander.Adopt(p.Scev.Of(kept), kept) && p.Expander.Adopt(p.Scev.Of(keptStep), keptStep)
	}
	return true
}
