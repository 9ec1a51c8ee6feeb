package scev

// This file finds the values that loops end with.

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
)

// AtScope is an expression as seen from a loop, or from outside all loops if that is nil: what the
// loops that have ended by then left behind is in closed form, where their counts are known.
func (s *Evolution) AtScope(e *Expr, scope *analysis.Loop) *Expr {
	if e.kind == Unknown {
		return s.finalValue(e, scope)
	}
	e = s.Rebuild(e, func(op *Expr) *Expr { return s.AtScope(op, scope) })
	if e.kind != AddRec || e.loop.ContainsLoop(scope) || s.Counts(e.loop).Exact == nil {
		return e
	}
	if last := s.AtIteration(e, s.Counts(e.loop).Exact); last != nil && last.size <= maxSize {
		return s.AtScope(last, scope)
	}
	return e
}

// maxRun is how many iterations are worth running to learn a count or a final value.
const maxRun = 100

func (s *Evolution) finalValue(e *Expr, scope *analysis.Loop) *Expr {
	in := ir.AsInstr(e.value)
	if in == nil {
		return e
	}
	l := s.loops.Of(in.Block())
	if l == nil || l.ContainsLoop(scope) {
		return e
	}
	count := s.Counts(l).Exact
	if count != nil && in.Op() == ir.Phi && in.Block() == l.Header() && l.Entering() != nil {
		if next := in.IncomingFrom(l.Latch()); count.Is(0) {
			return s.Of(in.IncomingFrom(l.Entering()))
		} else if l.IsInvariant(next) && !s.Range(count).Contains(apint.Zero(count.Width())) {
			return s.Of(next)
		}
	}
	trips := TripCount(count)
	if trips == 0 || trips > maxRun+1 {
		return e
	}
	run := startRun(l)
	if run.value(in, 0) == nil {
		return e
	}
	for range trips - 1 {
		run.advance()
	}
	if last := run.value(in, 0); last != nil {
		return s.Of(last)
	}
	return e
}

// countByRunning runs a loop whose test depends only on constants, such as one that doubles a counter.
func (s *Evolution) countByRunning(l *analysis.Loop, condition ir.Value, staysIf bool) *Expr {
	if !mayBeConstant(condition, l, 0) {
		return nil
	}
	run := startRun(l)
	for n := range int64(maxRun) {
		result, ok := ir.AsInt(run.value(condition, 0))
		if !ok {
			break
		} else if result.IsOne() != staysIf {
			return s.Const(s.module.Int(32), n)
		}
		run.advance()
	}
	return nil
}

// mayBeConstant is false for most values that a run of a loop does not find, and needs no run.
func mayBeConstant(v ir.Value, l *analysis.Loop, depth int) bool {
	const levels = 2
	in := ir.AsInstr(v)
	switch {
	case in == nil:
		_, isConstant := v.(ir.Constant)
		return isConstant
	case !l.Contains(in.Block()):
		return false
	case in.Op() == ir.Phi || depth == levels:
		return true
	}
	for _, operand := range in.Operands() {
		if !mayBeConstant(operand, l, depth+1) {
			return false
		}
	}
	return true
}

// loopRun holds the constants that a loop's instructions have in one iteration; nil for the others.
type loopRun struct {
	loop   *analysis.Loop
	values map[*ir.Instr]ir.Constant
}

func startRun(l *analysis.Loop) *loopRun {
	run := &loopRun{l, map[*ir.Instr]ir.Constant{}}
	if entering := l.Entering(); entering != nil && l.Latch() != nil {
		for phi := range l.Header().Phis() {
			run.values[phi] = run.value(phi.IncomingFrom(entering), 0)
		}
	}
	return run
}

func (r *loopRun) advance() {
	next := map[*ir.Instr]ir.Constant{}
	for phi := range r.loop.Header().Phis() {
		if r.values[phi] != nil {
			next[phi] = r.value(phi.IncomingFrom(r.loop.Latch()), 0)
		}
	}
	r.values = next
}

func (r *loopRun) value(v ir.Value, depth int) ir.Constant {
	in := ir.AsInstr(v)
	if in == nil {
		if c, ok := v.(ir.Constant); ok && fold.IsWellDefined(c) {
			return c
		}
		return nil
	}
	c, known := r.values[in]
	if known || depth > 16 || in.Op() == ir.Phi || in.MayHaveSideEffects() || !r.loop.Contains(in.Block()) {
		return c
	}
	r.values[in] = nil
	operands := make([]ir.Constant, in.NumOperands())
	for i, operand := range in.Operands() {
		if operands[i] = r.value(operand, depth+1); operands[i] == nil {
			return nil
		}
	}
	if c = fold.Instr(in, operands); c != nil && fold.IsWellDefined(c) {
		r.values[in] = c
	}
	return r.values[in]
}
