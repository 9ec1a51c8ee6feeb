package scev

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// Resize truncates an integer, or extends it by ZExt or SExt, or leaves it as it is.
func (s *Evolution) Resize(extend Kind, e *Expr, to *ir.Type) *Expr {
	if to = intType(to); to.Bits() < e.Width() {
		return s.Trunc(e, to)
	}
	return s.Extend(extend, e, to)
}

// Trunc returns the low bits of an integer.
func (s *Evolution) Trunc(e *Expr, to *ir.Type) *Expr {
	narrow := func(op *Expr) *Expr { return s.Trunc(op, to) }
	switch {
	case e.typ == to:
		return e
	case e.kind == Constant:
		return s.Number(e.number.Trunc(to.Bits()))
	case e.kind == Trunc || e.kind == ZExt || e.kind == SExt:
		return s.Resize(e.kind, e.ops[0], to)
	case e.kind == AddRec:
		return s.Recurrence(e.loop, 0, mapped(e.ops, narrow)...)
	case e.kind == Add || e.kind == Mul:
		newCasts := 0
		for _, op := range e.ops {
			if op.kind > SExt && narrow(op).kind == Trunc {
				newCasts++
			}
		}
		if newCasts < 2 {
			return s.Rebuild(e, narrow)
		}
	case s.TrailingZeros(e) >= to.Bits():
		return s.Const(to, 0)
	}
	return s.intern(Trunc, to, nil, 0, e)
}

func mapped(ops []*Expr, change func(*Expr) *Expr) []*Expr {
	changed := make([]*Expr, len(ops))
	for i, op := range ops {
		changed[i] = change(op)
	}
	return changed
}

// promise is the flag that lets a ZExt or an SExt move inside an operation.
func (k Kind) promise() Flags {
	if k == SExt {
		return NSW
	}
	return NUW
}

// Extend widens an integer by ZExt or SExt. It moves the cast inside wherever nothing wraps, which is
// what lets a narrow counter be seen as a wide one.
func (s *Evolution) Extend(kind Kind, e *Expr, to *ir.Type) *Expr {
	flag, signed := kind.promise(), kind == SExt
	widen := func(op *Expr) *Expr { return s.Extend(kind, op, to) }
	switch {
	case e.typ == to:
		return e
	case e.kind == Constant && signed:
		return s.Number(e.number.SExt(to.Bits()))
	case e.kind == Constant:
		return s.Number(e.number.ZExt(to.Bits()))
	case e.kind == ZExt || e.kind == kind:
		return s.Extend(e.kind, e.ops[0], to)
	case e.kind == Trunc && s.fitsIn(e.ops[0], e.Width(), signed):
		return s.Resize(kind, e.ops[0], to)
	case e.IsAffine() && s.NeverWraps(e, flag):
		return s.Recurrence(e.loop, e.flags, s.extendedStart(kind, e, to), widen(e.Step()))
	case e.IsAffine() && !signed && s.staysAboveZero(e):
		return s.Recurrence(e.loop, NW, widen(e.Start()), s.Extend(SExt, e.Step(), to))
	case e.kind == Add && e.Has(flag):
		return s.add(flag, mapped(e.ops, widen)...)
	case !signed && e.kind == Mul && e.Has(NUW):
		return s.mul(NUW, mapped(e.ops, widen)...)
	case !signed && (e.kind == UDiv || e.kind == UMin || e.kind == UMax || e.kind == SeqUMin):
		return s.Rebuild(e, widen)
	}
	if low, rest := s.splitLowBits(e); low != nil {
		return s.add(NUW|NSW, widen(low), widen(rest))
	}
	if signed && s.IsNonNegative(e) {
		return s.Extend(ZExt, e, to)
	}
	if signed && (e.kind == SMin || e.kind == SMax) {
		return s.Rebuild(e, widen)
	}
	return s.intern(kind, to, nil, 0, e)
}

func (s *Evolution) fitsIn(e *Expr, bits int, signed bool) bool {
	if signed {
		return s.SignedRange(e).SignificantBits() <= bits
	}
	return s.Range(e).ActiveBits() <= bits
}

// extendedStart widens the start of {x+step,+,step} as that of {x,+,step} plus the step, where it
// may, so that a counter and its next value stay one step apart.
func (s *Evolution) extendedStart(kind Kind, rec *Expr, to *ir.Type) *Expr {
	start, step := rec.Start(), rec.Step()
	if start.kind == Add && slices.Contains(start.ops, step) {
		before := s.Sub(start, step)
		if s.stepIsSafe(before, step, kind.promise(), func(p ir.Predicate, a, b *Expr) bool { return s.HoldsAtEntry(rec.loop, p, a, b) }) {
			return s.Add(s.Extend(kind, before, to), s.Extend(kind, step, to))
		}
	}
	return s.Extend(kind, start, to)
}

// splitLowBits takes from a sum or a recurrence the part of its constant that lies below all its other
// bits, so that adding it back carries nothing.
func (s *Evolution) splitLowBits(e *Expr) (low, rest *Expr) {
	if e.kind != Add && !e.IsAffine() || e.ops[0].kind != Constant {
		return nil, nil
	}
	zeros := e.Width() - 1
	for _, op := range e.ops[1:] {
		zeros = min(zeros, s.TrailingZeros(op))
	}
	bits := e.ops[0].number.And(apint.LowBits(e.Width(), zeros))
	if bits.IsZero() {
		return nil, nil
	}
	return s.Number(bits), s.Add(s.Number(bits.Neg()), e)
}

// AsInt returns a pointer's address as an integer, or nil if it has none that is as wide as its offsets.
// An integer is returned as it is.
func (s *Evolution) AsInt(e *Expr) *Expr {
	switch {
	case !e.typ.IsPointer():
		return e
	case s.module.Layout().IsNonIntegral(e.typ.AddrSpace()) || e.typ.IntPtrType() != e.typ.IndexType():
		return nil
	case e.kind == Add:
		return s.add(e.flags, mapped(e.ops, s.AsInt)...)
	case e.kind == AddRec:
		return s.Recurrence(e.loop, e.flags, mapped(e.ops, s.AsInt)...)
	case e.kind != Unknown:
		return s.Rebuild(e, s.AsInt)
	case ir.IsZero(e.value):
		return s.Const(e.typ, 0)
	}
	return s.intern(PtrToInt, e.typ.IndexType(), nil, 0, e)
}
