package expand

// This file writes recurrences: from the loop's plain counter, or as phis of their own.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
)

func (x *Expander) writeRecurrence(rec *scev.Expr, at *ir.Instr) ir.Value {
	if x.OwnPhis || !rec.IsAffine() {
		return x.Phi(rec)
	}
	s, l, t := x.s, rec.Loop(), rec.Type()
	counter := plainCounter(l)
	// Parts that are written already count as opaque, or they would fold back into the recurrence.
	switch {
	case t.IsPointer():
		return x.offset(x.Expand(s.Base(rec), at), s.Offset(rec), flagsOf(rec), at)
	case counter != nil && counter.Type().Bits() > t.Bits():
		wide := s.Recurrence(l, 0, s.Extend(scev.SExt, rec.Start(), counter.Type()), s.Extend(scev.SExt, rec.Step(), counter.Type()))
		return x.before(at).Cast(ir.Trunc, x.Expand(wide, at), t, "")
	case !rec.Start().Is(0):
		start := s.Of(x.Expand(rec.Start(), at))
		if start.Kind() != scev.Constant {
			start = s.Opaque(x.Expand(rec.Start(), at))
		}
		return x.Expand(s.Add(start, s.Opaque(x.Expand(s.Recurrence(l, 0, s.Const(t, 0), rec.Step()), at))), at)
	case counter == nil || counter.Type() != t:
		counter = x.newPhi(l, ir.Zero(t), "indvar")
		counter.AddIncoming(x.before(l.Latch().Last()).Binary(ir.Add, 0, counter, ir.ConstInt(t, 1), "indvar.next"), l.Latch())
		orderEntries(counter)
	}
	return x.Expand(s.Mul(s.Opaque(counter), rec.Step()), at)
}

// plainCounter finds a phi that goes 0, 1, 2 and so on.
func plainCounter(l *analysis.Loop) *ir.Instr {
	for phi := range l.Header().Phis() {
		next := ir.AsOp(phi.IncomingFrom(l.Latch()), ir.Add)
		if next != nil && phi.Type().IsInt() && ir.IsZero(phi.IncomingFrom(l.Preheader())) && next.Operand(0) == phi && ir.IsOne(next.Operand(1)) {
			return phi
		}
	}
	return nil
}

func (x *Expander) newPhi(l *analysis.Loop, start ir.Value, name string) *ir.Instr {
	phi := ir.NewPhi(start.Type(), 2).Named(name)
	l.Header().Prepend(phi)
	phi.AddIncoming(start, l.Preheader())
	return phi
}

// orderEntries lists a new phi's two entries in the order of its block's predecessors.
func orderEntries(phi *ir.Instr) {
	if v, from := phi.Operand(0), phi.IncomingBlock(0); slices.Collect(phi.Block().Preds())[0] != from {
		phi.RemoveIncoming(0)
		phi.AddIncoming(v, from)
	}
}

// Phi returns a phi of its loop's header that is a recurrence, which must be safe there.
func (x *Expander) Phi(rec *scev.Expr) *ir.Instr {
	s, l := x.s, rec.Loop()
	for phi := range l.Header().Phis() {
		if phi.Type() == rec.Type() && phi.NumOperands() == 2 && s.Of(phi) == rec && x.Adopt(rec, phi) {
			return phi
		}
	}
	start := x.Expand(rec.Start(), l.Preheader().Last())
	step, op := s.Recurrence(l, 0, rec.Operands()[1:]...), ir.Add
	if isNegated(step) && !rec.Type().IsPointer() {
		step, op = s.Neg(step), ir.Sub
	}
	by := x.Expand(step, l.Header().FirstInsertionPoint())
	phi, b := x.newPhi(l, start, x.prefix+".iv"), x.before(l.Latch().Last())
	var next ir.Value
	switch {
	case rec.Type().IsPointer():
		next = b.PtrAdd(phi, by, 0, "scevgep")
	case op == ir.Add && rec.IsAffine():
		next = b.Binary(op, x.incrementFlags(rec), phi, by, x.prefix+".iv.next")
	default:
		next = b.Binary(op, 0, phi, by, x.prefix+".iv.next")
	}
	phi.AddIncoming(next, l.Latch())
	orderEntries(phi)
	return phi
}

// incrementFlags are the promises that hold for a recurrence's every step, the last one included.
func (x *Expander) incrementFlags(rec *scev.Expr) (flags ir.Flags) {
	if x.s.NeverOverflows(ir.Add, false, rec, rec.Step()) {
		flags |= ir.NUW
	}
	if x.s.NeverOverflows(ir.Add, true, rec, rec.Step()) {
		flags |= ir.NSW
	}
	return flags
}
