package scev

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// Add returns the sum of expressions of one width, of which at most one is a pointer.
func (s *Evolution) Add(ops ...*Expr) *Expr { return s.add(0, ops...) }

// Neg returns -e.
func (s *Evolution) Neg(e *Expr) *Expr { return s.Mul(s.Const(e.typ, -1), e) }

// Plus returns e + n.
func (s *Evolution) Plus(e *Expr, n int64) *Expr { return s.Add(s.Const(e.typ, n), e) }

// Sub returns a - b. Of two pointers it is nil, unless they have one base.
func (s *Evolution) Sub(a, b *Expr) *Expr {
	if b.typ.IsPointer() {
		if !a.typ.IsPointer() || s.Base(a) != s.Base(b) {
			return nil
		}
		a, b = s.Offset(a), s.Offset(b)
	}
	if b.Is(0) && a.kind != Add {
		return a
	}
	return s.Add(a, s.Neg(b))
}

// Base is the Unknown that a pointer is an offset from.
func (s *Evolution) Base(pointer *Expr) *Expr {
	for pointer.kind == Add || pointer.kind == AddRec {
		pointer = pointer.ops[slices.IndexFunc(pointer.ops, isPointer)]
	}
	return pointer
}

// Offset is a pointer less its base.
func (s *Evolution) Offset(pointer *Expr) *Expr {
	switch {
	case !pointer.typ.IsPointer():
		return pointer
	case pointer.kind == Add || pointer.kind == AddRec:
		return s.Rebuild(pointer, s.Offset)
	}
	return s.Const(pointer.typ, 0)
}

func isPointer(e *Expr) bool { return e.typ.IsPointer() }

func typeOf(ops []*Expr) *ir.Type { return ops[max(slices.IndexFunc(ops, isPointer), 0)].typ }

func (s *Evolution) add(flags Flags, ops ...*Expr) *Expr {
	// The commonest sums are of one plain term, and perhaps a constant.
	constant, term := ops[0], ops[len(ops)-1]
	if term.kind == Constant {
		constant, term = term, constant
	}
	switch {
	case len(ops) > 2 || term.kind == Add || term.kind == Mul:
	case len(ops) == 1:
		return term
	case constant.kind != Constant:
	case constant.number.IsZero():
		return term
	case term.kind == Constant:
		return s.Number(constant.number.Add(term.number))
	default:
		return s.addSorted(flags, constant, term)
	}
	return s.collectAndAdd(flags, ops)
}

// addSorted takes terms of which no two can be merged, unless by way of a recurrence.
func (s *Evolution) addSorted(flags Flags, terms ...*Expr) *Expr {
	if len(terms) == 1 {
		return terms[0]
	}
	var fewOthers [4]*Expr
	flags = s.strengthen(Add, terms, flags)
	for i, rec := range terms {
		if rec.kind == AddRec {
			if sum := s.addToRecurrence(rec, allBut(i, terms, fewOthers[:0]), flags); sum != nil {
				return sum
			}
		}
	}
	return s.intern(Add, typeOf(terms), nil, flags, terms...)
}

// collectAndAdd flattens a sum, and adds up the constants and the multiples of each other term. The flags hold only
// if that is no more than sorting.
func (s *Evolution) collectAndAdd(flags Flags, ops []*Expr) *Expr {
	type term struct {
		base, written *Expr // the second is nil once it has been scaled or merged
		times         apint.Int
	}
	type scaled struct {
		e     *Expr
		scale apint.Int
	}
	var fewFound [6]term
	var fewWaiting [6]scaled
	var fewTerms [6]*Expr
	found, waiting, terms, regrouped := fewFound[:0], fewWaiting[:0], fewTerms[:0], false
	width := ops[0].Width()
	constant, constants := apint.Zero(width), 0
	for _, op := range slices.Backward(ops) {
		waiting = append(waiting, scaled{op, apint.One(width)})
	}
	for len(waiting) > 0 {
		e, scale := waiting[len(waiting)-1].e, waiting[len(waiting)-1].scale
		waiting = waiting[:len(waiting)-1]
		if e.kind == Constant {
			constant = constant.Add(e.number.Mul(scale))
			if !e.number.IsZero() {
				constants++
			}
			continue
		}
		times, base := s.splitCoefficient(e)
		times = times.Mul(scale)
		if base.kind == Add && (e == base || s.sharesTerm(base, ops)) {
			regrouped = true
			for _, op := range slices.Backward(base.ops) {
				waiting = append(waiting, scaled{op, times})
			}
		} else if i := slices.IndexFunc(found, func(t term) bool { return t.base == base }); i >= 0 {
			found[i].times, found[i].written, regrouped = found[i].times.Add(times), nil, true
		} else if scale.IsOne() {
			found = append(found, term{base, e, times})
		} else {
			found = append(found, term{base, nil, times})
		}
	}
	for _, t := range found {
		if t.written != nil {
			terms = append(terms, t.written)
		} else if t.times.IsOne() {
			terms = append(terms, t.base)
		} else if !t.times.IsZero() {
			terms = append(terms, s.Mul(s.Number(t.times), t.base))
		}
	}
	if !constant.IsZero() || len(terms) == 0 {
		terms = append(terms, s.Number(constant))
	}
	s.sort(terms)
	if regrouped || constants > 1 {
		flags = 0
	}
	return s.addSorted(flags, terms...)
}

// sharesTerm reports whether multiplying out a sum would let it merge with other operands.
func (s *Evolution) sharesTerm(sum *Expr, ops []*Expr) bool {
	return slices.ContainsFunc(ops, func(op *Expr) bool {
		_, base := s.splitCoefficient(op)
		return base != sum && slices.ContainsFunc(sum.ops, func(inner *Expr) bool {
			_, innerBase := s.splitCoefficient(inner)
			return innerBase == base || base.kind == Add && slices.Contains(base.ops, inner)
		})
	})
}

func (s *Evolution) splitCoefficient(e *Expr) (apint.Int, *Expr) {
	if e.kind == Mul && e.ops[0].kind == Constant {
		return e.ops[0].number, s.Mul(e.ops[1:]...)
	}
	return apint.One(e.Width()), e
}

// addToRecurrence folds into a recurrence the terms that its loop does not change, and the other
// recurrences of that loop. It returns nil if there are none.
func (s *Evolution) addToRecurrence(rec *Expr, others []*Expr, flags Flags) *Expr {
	var few [3][4]*Expr
	ops, rest, fixed := append(few[0][:0], rec.ops...), few[1][:0], few[2][:0]
	for _, other := range others {
		switch {
		case other.kind == AddRec && other.loop == rec.loop:
			for i, op := range other.ops {
				if i < len(ops) {
					ops[i] = s.Add(ops[i], op)
				} else {
					ops = append(ops, op)
				}
			}
		case s.IsAvailableAtEntry(other, rec.loop):
			fixed = append(fixed, other)
		default:
			rest = append(rest, other)
		}
	}
	if len(rest) == len(others) {
		return nil
	}
	kept := rec.flags & (flags | NW)
	if len(rest) > 0 || len(others) > 1 {
		kept &= NW | NUW // a part of a signed sum may overflow though the whole does not
	}
	if len(rest)+len(fixed) < len(others) {
		kept = 0
	}
	ops[0] = s.Add(append(fixed, ops[0])...)
	return s.Add(append(rest, s.Recurrence(rec.loop, kept, ops...))...)
}

// Recurrence returns {start,+,steps...} in a loop, which must change none of the operands.
func (s *Evolution) Recurrence(l *analysis.Loop, flags Flags, ops ...*Expr) *Expr {
	for len(ops) > 1 && ops[len(ops)-1].Is(0) {
		ops, flags = ops[:len(ops)-1], 0
	}
	if len(ops) == 1 {
		return ops[0]
	}
	return s.intern(AddRec, ops[0].typ, l, s.strengthen(AddRec, ops, flags), ops...)
}

// Next is a recurrence's value one iteration later.
func (s *Evolution) Next(rec *Expr) *Expr {
	return s.Add(rec, s.Recurrence(rec.loop, 0, rec.ops[1:]...))
}

// strengthen adds the flags that follow from the ranges of the operands.
func (s *Evolution) strengthen(kind Kind, ops []*Expr, flags Flags) Flags {
	if kind != AddRec && len(ops) == 2 && ops[0].kind == Constant {
		signed, unsigned := apint.Int.SAddOverflow, apint.Int.UAddOverflow
		if kind == Mul {
			signed, unsigned = apint.Int.SMulOverflow, apint.Int.UMulOverflow
		}
		fits := func(op func(x, y apint.Int) (apint.Int, bool), extreme apint.Int) bool {
			_, overflows := op(extreme, ops[0].number)
			return !overflows
		}
		if flags&NSW == 0 {
			if r := s.SignedRange(ops[1]); fits(signed, r.SMin()) && fits(signed, r.SMax()) {
				flags |= NSW
			}
		}
		if flags&NUW == 0 && fits(unsigned, s.Range(ops[1]).UMax()) {
			flags |= NUW
		}
	}
	if flags&(NSW|NUW) == NSW && !slices.ContainsFunc(ops, func(op *Expr) bool { return !s.IsNonNegative(op) }) {
		flags |= NUW
	}
	if kind == AddRec && flags&(NW|NUW) == NW && len(ops) == 2 && ops[0].Is(0) && s.IsNonNegative(ops[1]) {
		flags |= NUW
	}
	if kind == Mul && len(ops) == 2 && (ops[0].kind == UDiv && ops[0].ops[1] == ops[1] || ops[1].kind == UDiv && ops[1].ops[1] == ops[0]) {
		flags |= NUW
	}
	return flags
}
