package scev

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/dom"
)

// Past these limits a value is taken as it is, which keeps every walk short and shallow.
const (
	maxDepth = 48
	maxSize  = 200
)

// Evolution answers questions about one function, lazily. It only reads the IR. Its answers stay true
// while values keep their meaning; a pass that erases values or changes edges makes a new one.
type Evolution struct {
	module *ir.Module
	loops  *analysis.LoopInfo
	tree   *dom.Tree
	facts  facts.Query

	exprs  exprTable
	stocks stocks
	values valueTable
	log    []description // all that have been made, oldest first
	listed int           // how many of those their expressions list as instances
	depth  int

	weakenedAt ir.Epoch
	disjoint   []*ir.Instr // the ors that were taken for sums

	resolving int              // how many header phis stand for themselves while their cycles are read
	counted   []*analysis.Loop // meanwhile

	counts      map[*analysis.Loop]*Counts // nil while the loop is being counted
	counting    int
	provisional []*Expr // their ranges were found while a count was missing

	guards  map[*ir.Block][]guard
	proving bool
}

// New starts on the function of some loops.
func New(loops *analysis.LoopInfo) *Evolution {
	s := released.Get().(*Evolution)
	s.loops, s.tree, s.module = loops, loops.DomTree(), loops.DomTree().Function().Module()
	s.facts.Dom, s.weakenedAt = s.tree, s.module.WeakenedAt()
	return s
}

// Analysis is the cached form. A pass must not keep it, or its expressions, for a later pass.
var Analysis = &analysis.Analysis[*Evolution]{
	Name: "scalar-evolution", Reads: analysis.Instructions, Release: (*Evolution).Release,
	Compute: func(f *ir.Function, c *analysis.Cache) *Evolution { return New(c.Loops(f)) },
}

// For returns the cached Evolution of a loop's function, so that the passes which leave that as it is
// share their work. The cache must know of the loop, as it does when a loop pass starts.
func For(l *analysis.Loop, c *analysis.Cache) *Evolution {
	if s := Analysis.Of(l.Function(), c); s.loops == l.Info() {
		return s
	}
	return New(l.Info())
}

// Loops are the loops that recurrences refer to.
func (s *Evolution) Loops() *analysis.LoopInfo { return s.loops }

// Of describes an integer or a pointer.
func (s *Evolution) Of(v ir.Value) *Expr {
	if n, ok := ir.AsInt(v); ok {
		return s.Number(n)
	}
	s.forgetWeakened()
	in := ir.AsInstr(v)
	if in != nil {
		if e := s.values.get(in); e != nil {
			return e
		}
	}
	op := ir.AsOperator(v)
	if op == nil || s.depth >= maxDepth || in != nil && !s.tree.Reachable(in.Block()) {
		return s.Opaque(v)
	}
	s.depth++
	e := s.describe(op)
	s.depth--
	if e == nil || e.size > maxSize {
		e = s.Opaque(v)
	}
	if in != nil {
		s.remember(in, e)
		if in.Has(ir.Disjoint) {
			s.disjoint = append(s.disjoint, in)
		}
	}
	return e
}

func (s *Evolution) describePhi(phi *ir.Instr) *Expr {
	if s.loops.IsHeader(phi.Block()) {
		if rec := s.describeCycle(phi, s.loops.Of(phi.Block())); rec != nil {
			return rec
		}
	}
	if v := phi.SoleIncoming(); v != nil && s.tree.AvailableIn(v, phi.Block()) {
		return s.Of(v)
	}
	return s.describeDiamond(phi)
}

// describeCycle reads a header phi's next value in terms of the phi itself. If that is the phi plus
// something, the phi is a recurrence.
func (s *Evolution) describeCycle(phi *ir.Instr, l *analysis.Loop) *Expr {
	var first, next ir.Value
	for v, from := range phi.Incoming() {
		side := &first
		if l.Contains(from) {
			side = &next
		}
		if *side != nil && *side != v {
			return nil
		}
		*side = v
	}
	self, logged, counted := s.Opaque(phi), len(s.log), len(s.counted)
	s.resolving++
	s.remember(phi, self)
	var rec *Expr
	if start, step := s.Of(first), s.plainStep(phi, next, l); step != nil && s.IsAvailableAtEntry(start, l) {
		rec = s.Recurrence(l, 0, start, step)
	} else {
		rec = s.recurrenceFor(l, self, start, s.Of(next))
	}
	s.resolving--
	if rec != nil {
		s.forgetMentions(self, s.log[logged:], s.counted[counted:])
	}
	if s.resolving == 0 {
		s.counted = s.counted[:0]
	}
	if rec.IsAffineIn(l) {
		s.remember(phi, rec)
		s.learnFromIncrement(rec, phi, ir.AsInstr(next))
		s.learnFromRanges(rec)
	}
	return rec
}

// plainStep is what a phi's next value adds to it, if that is only constants or one fixed value; otherwise nil. Most
// counters are so. It saves describing their increments in terms of the phi, and finding the ranges for that, when all
// of it would be forgotten again: while a loop is being counted.
func (s *Evolution) plainStep(phi *ir.Instr, next ir.Value, l *analysis.Loop) *Expr {
	if s.counting == 0 {
		return nil
	}
	in := ir.AsInstr(next)
	if in != nil && in.Op() == ir.Add && in.Operand(0) == ir.Value(phi) && l.IsInvariant(in.Operand(1)) {
		if step := s.Of(in.Operand(1)); s.IsAvailableAtEntry(step, l) {
			return step
		}
		return nil
	}
	width := intType(phi.Type()).Bits()
	sum := apint.Zero(width)
	for range maxDepth / 2 {
		switch {
		case in == phi:
			return s.Number(sum)
		case in != nil && in.Op() == ir.Add:
			n, isConstant := ir.AsInt(in.Operand(1))
			if !isConstant {
				return nil
			}
			sum = sum.Add(n)
		case in != nil && in.Op() == ir.GetElementPtr && width <= 64:
			n, isConstant := ir.ConstantOffset(in)
			if !isConstant {
				return nil
			}
			sum = sum.Add(apint.NewSigned(width, n))
		default:
			return nil
		}
		in = ir.AsInstr(in.Operand(0))
	}
	return nil
}

func (s *Evolution) recurrenceFor(l *analysis.Loop, self, start, update *Expr) *Expr {
	if !s.IsAvailableAtEntry(start, l) {
		return nil
	}
	if update == self {
		return start
	}
	if update.IsAffineIn(l) && s.Sub(update.Start(), update.Step()) == start { // it trails another recurrence
		return s.Recurrence(l, 0, start, update.Step())
	}
	if (update.kind == ZExt || update.kind == SExt) && update.ops[0].IsAffineIn(l) { // or an extension of one
		narrow := update.ops[0]
		if before := s.Sub(narrow.Start(), narrow.Step()); s.Extend(update.kind, before, update.typ) == start {
			return s.Extend(update.kind, s.Recurrence(l, 0, before, narrow.Step()), update.typ)
		}
	}
	i := slices.Index(update.ops, self)
	if update.kind != Add || i < 0 {
		return nil
	}
	switch step := s.Add(slices.Delete(slices.Clone(update.ops), i, i+1)...); {
	case s.IsAvailableAtEntry(step, l):
		return s.Recurrence(l, 0, start, step)
	case step.kind == AddRec && step.loop == l:
		return s.Recurrence(l, 0, append([]*Expr{start}, step.ops...)...)
	}
	return nil
}

func (s *Evolution) learnFromIncrement(rec *Expr, phi, increment *ir.Instr) {
	if increment == nil || increment.Op() != ir.Add && increment.Op() != ir.GetElementPtr {
		return
	}
	flags := writtenFlags(increment)
	if increment.Has(ir.NUSW) && increment.NumOperands() == 2 {
		if flags |= NW; s.IsNonNegative(rec.Step()) {
			flags |= NUW
		}
	}
	if flags == 0 || increment.Operand(0) != phi && (increment.Op() != ir.Add || increment.Operand(1) != phi) {
		return
	}
	if s.checkedBeforeBackedge(increment, rec.loop) || s.checkedEveryIteration(phi, rec.loop) {
		rec.learn(s.strengthen(AddRec, rec.ops, flags))
	}
	if s.checkedEveryIteration(increment, rec.loop) {
		s.Recurrence(rec.loop, flags, s.Add(rec.Start(), rec.Step()), rec.Step())
	}
}

// describeDiamond reads a phi that joins the two sides of a branch as a select.
func (s *Evolution) describeDiamond(phi *ir.Instr) *Expr {
	fork := s.tree.Idom(phi.Block())
	if phi.NumOperands() != 2 || fork == nil || !fork.Last().IsCondBr() || fork.Succ(0) == fork.Succ(1) || s.loops.IsHeader(phi.Block()) {
		return nil
	}
	for ifTrue := range 2 {
		if !s.tree.EdgeDominatesUse(fork, fork.Succ(0), phi.OperandUse(ifTrue)) || !s.tree.EdgeDominatesUse(fork, fork.Succ(1), phi.OperandUse(1-ifTrue)) {
			continue
		}
		x, y := s.Of(phi.Operand(ifTrue)), s.Of(phi.Operand(1-ifTrue))
		if s.IsAvailableIn(x, phi.Block()) && s.IsAvailableIn(y, phi.Block()) {
			return s.describeChoice(fork.Last().Operand(0), x, y)
		}
	}
	return nil
}
