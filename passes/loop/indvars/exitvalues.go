package indvars

// This file computes the values that a loop ends with directly, so that the loop may become dead.

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/expand"
)

// exitValue is an entry of an exit's phi, and a formula for it.
type exitValue struct {
	phi         *ir.Instr
	entry       int
	formula     *scev.Expr
	at          *ir.Instr
	isExpensive bool
}

func (p *pass) rewriteExitValues() {
	var found []exitValue
	isAllKnown := true
	for _, exit := range p.Loop.Exits() {
		for phi := range exit.Phis() {
			for i, v := range phi.Operands() {
				if p.Loop.IsInvariant(v) {
					continue
				}
				if value, ok := p.exitValueOf(phi, i); ok {
					found = append(found, value)
				} else if phi.HasUses() {
					isAllKnown = false
				}
			}
		}
	}
	freesLoop := isAllKnown && len(found) > 0 && len(p.Loop.Exiting()) == 1 && !p.Loop.Has(analysis.HasSideEffects)
	for _, value := range found {
		phi, old := value.phi, value.phi.Operand(value.entry)
		if value.isExpensive && !freesLoop {
			p.cx.Missed(phi, "the last value of %v has a formula, but that costs too much while the loop has to run anyway", old)
			continue
		}
		p.cx.Did(phi, "the last value of %v follows from how often the loop runs, so it is computed without the loop", old)
		v := p.Expander.Expand(value.formula, value.at)
		phi.SetOperand(value.entry, v)
		if p.Retire(old); phi.NumOperands() == 1 && edit.KeepsLCSSA(p.loops, phi, v) {
			p.Replace(phi, v)
		}
	}
}

func (p *pass) exitValueOf(phi *ir.Instr, entry int) (exitValue, bool) {
	s, l, in, from := p.Scev, p.Loop, ir.AsInstr(phi.Operand(entry)), phi.IncomingBlock(entry)
	at := in
	if in.Op() == ir.Phi || in.Op().IsEHPad() {
		at = in.Block().FirstInsertionPoint()
	}
	if at == nil || !phi.HasUses() || !scev.Describes(phi.Type()) || p.loops.Of(from) != l {
		return exitValue{}, false
	}
	isUsable := func(e *scev.Expr) bool { return e != nil && s.IsInvariant(e, l) && p.Expander.IsSafe(e, at) }
	formula := s.AtScope(s.Of(in), l.Parent())
	if count := s.Counts(l).Exit(from).Exact; !isUsable(formula) && count != nil && s.Of(in).Loop() == l {
		formula = s.AtIteration(s.Of(in), count)
	}
	if !isUsable(formula) || len(formula.Operands()) > 0 && p.feedsSideEffect(in) {
		return exitValue{}, false
	}
	return exitValue{phi, entry, formula, at, p.Expander.IsExpensive(l, at, expand.CheapBudget, formula)}, true
}

// feedsSideEffect reports whether the loop has to compute a value whatever happens after it.
func (p *pass) feedsSideEffect(v *ir.Instr) bool {
	seen := map[*ir.Instr]bool{v: true}
	for work := []*ir.Instr{v}; len(work) > 0; work = work[1:] {
		if work[0].MayHaveSideEffects() {
			return true
		}
		for user := range work[0].Users() {
			if !seen[user] && p.Loop.Contains(user.Block()) {
				seen[user] = true
				work = append(work, user)
			}
		}
	}
	return false
}

// rewriteFirstIterationExits handles an exit whose test does not change. If it is ever taken then that
// is in the first iteration, when the header's phis still have their starts.
func (p *pass) rewriteFirstIterationExits() {
	l := p.Loop
	for _, exit := range l.Exits() {
		for phi := range exit.Phis() {
			for i, v := range phi.Operands() {
				from, counter := phi.IncomingBlock(i), ir.AsOp(v, ir.Phi)
				if test := from.Last(); counter != nil && counter.Block() == l.Header() && (test.IsCondBr() || test.Op() == ir.Switch) &&
					l.IsInvariant(test.Operand(0)) && p.tree.Dominates(from, l.Latch()) {
					p.cx.Did(phi, "the loop can leave from %v only in its first iteration, when %v is %v", from, counter, p.start(counter))
					phi.SetOperand(i, p.start(counter))
				}
			}
		}
	}
}
