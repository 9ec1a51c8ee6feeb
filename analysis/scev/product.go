package scev

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// Mul returns the product of integers of one width.
func (s *Evolution) Mul(ops ...*Expr) *Expr { return s.mul(0, ops...) }

func (s *Evolution) mul(flags Flags, ops ...*Expr) *Expr {
	if len(ops) == 1 {
		return ops[0]
	}
	if len(ops) == 2 && ops[0].kind == Constant && ops[1].kind == Constant {
		return s.Number(ops[0].number.Mul(ops[1].number))
	}
	var few, fewWaiting [8]*Expr
	factors := few[:0]
	constant, constants := apint.One(ops[0].Width()), 0
	for work := append(fewWaiting[:0], ops...); len(work) > 0; work = work[1:] {
		switch op := work[0]; op.kind {
		case Constant:
			if constant, constants = constant.Mul(op.number), constants+1; constants > 1 {
				flags = 0
			}
		case Mul:
			work, flags = append(work, op.ops...), 0
		default:
			factors = append(factors, op)
		}
	}
	switch {
	case constant.IsZero() || len(factors) == 0:
		return s.Number(constant)
	case constant.IsOne() && len(factors) == 1:
		return factors[0]
	case len(factors) == 1 && factors[0].kind == Add && (constant.IsAllOnes() || len(factors[0].ops) == 2 && hasConstantTerm(factors[0])):
		return s.scaleTerms(s.Number(constant), factors[0])
	case len(factors) == 1 && s.dividesExactly(factors[0], constant):
		return s.Mul(s.Number(constant.UDiv(factors[0].ops[1].number)), factors[0].ops[0])
	case !constant.IsOne():
		factors = append(factors, s.Number(constant))
	}
	s.sort(factors)
	flags = s.strengthen(Mul, factors, flags)
	for i, rec := range factors {
		if rec.kind == AddRec {
			if product := s.mulRecurrence(rec, allBut(i, factors, fewWaiting[:0]), flags); product != nil {
				return product
			}
		}
	}
	return s.intern(Mul, factors[0].typ, nil, flags, factors...)
}

func (s *Evolution) scaleTerms(scale, sum *Expr) *Expr {
	var few [4]*Expr
	terms := few[:0]
	for _, term := range sum.ops {
		terms = append(terms, s.Mul(scale, term))
	}
	return s.Add(terms...)
}

// dividesExactly reports whether e is a division, by a power of two, that drops no bits and that a factor undoes.
func (s *Evolution) dividesExactly(e *Expr, factor apint.Int) bool {
	if e.kind != UDiv {
		return false
	}
	divisor, isConstant := e.ops[1].Int()
	return isConstant && divisor.IsPowerOf2() && min(factor.TrailingZeros(), s.TrailingZeros(e.ops[0])) >= divisor.TrailingZeros()
}

// allBut appends all operands but one to a buffer.
func allBut(i int, ops, buffer []*Expr) []*Expr {
	return append(append(buffer, ops[:i]...), ops[i+1:]...)
}

func hasConstantTerm(e *Expr) bool {
	return slices.ContainsFunc(e.ops, func(op *Expr) bool {
		return op.kind == Constant || (op.kind == Add || op.kind == Mul) && hasConstantTerm(op)
	})
}

// mulRecurrence folds into a recurrence the factors that its loop does not change, or else another
// recurrence of that loop. It returns nil if there are none.
func (s *Evolution) mulRecurrence(rec *Expr, others []*Expr, flags Flags) *Expr {
	var few [3][4]*Expr
	fixed, rest, ops := few[0][:0], few[1][:0], few[2][:0]
	for _, other := range others {
		if s.IsAvailableAtEntry(other, rec.loop) {
			fixed = append(fixed, other)
		} else {
			rest = append(rest, other)
		}
	}
	if len(fixed) > 0 {
		scale, kept := s.Mul(fixed...), rec.flags&flags
		for _, op := range rec.ops {
			ops = append(ops, s.Mul(scale, op))
			if kept == NSW && !apint.MulNoWrapRegion(s.SignedRange(scale), apint.NSW).ContainsRange(s.SignedRange(op)) {
				kept = 0
			}
		}
		if len(others) > 1 {
			kept = 0
		} else if scale.Is(-1) {
			kept |= rec.flags & NW
		}
		return s.Mul(append(rest, s.Recurrence(rec.loop, kept, ops...))...)
	}
	i := slices.IndexFunc(rest, func(other *Expr) bool {
		return other.kind == AddRec && other.loop == rec.loop && len(other.ops)+len(rec.ops)-2 <= maxDegree
	})
	if i < 0 || rec.size+rest[i].size > maxSize/4 {
		return nil
	}
	rest[i] = s.productOfRecurrences(rec, rest[i])
	return s.Mul(rest...)
}

// UDiv returns a / b, unsigned and rounded down.
func (s *Evolution) UDiv(a, b *Expr) *Expr {
	divisor, isConstant := b.Int()
	switch {
	case a.Is(0) || b.Is(1):
		return a
	case !isConstant || divisor.IsZero():
	case a.kind == Constant:
		return s.Number(a.number.UDiv(divisor))
	case a.kind == UDiv && a.ops[1].kind == Constant:
		if both, overflows := a.ops[1].number.UMulOverflow(divisor); !overflows {
			return s.UDiv(a.ops[0], s.Number(both))
		}
	case a.IsAffine() && a.Step().kind == Constant && a.Step().number.URem(divisor).IsZero() && s.NeverWraps(a, NUW):
		return s.Recurrence(a.loop, NW, s.UDiv(a.Start(), b), s.UDiv(a.Step(), b))
	default:
		if exact := s.exactQuotient(a, divisor); exact != nil {
			return exact
		}
	}
	return s.intern(UDiv, a.typ, nil, 0, a, b)
}

// exactQuotient divides an expression that is plainly a multiple of the divisor, or returns nil.
func (s *Evolution) exactQuotient(e *Expr, divisor apint.Int) *Expr {
	switch {
	case e.kind == Constant && e.number.URem(divisor).IsZero():
		return s.Number(e.number.UDiv(divisor))
	case e.kind == Mul && e.Has(NUW):
		if factor := s.exactQuotient(e.ops[0], divisor); factor != nil {
			return s.Mul(append([]*Expr{factor}, e.ops[1:]...)...)
		}
	case e.kind == Add && e.Has(NUW):
		return s.Rebuild(e, func(term *Expr) *Expr { return s.exactQuotient(term, divisor) })
	}
	return nil
}

// URem returns the remainder of a / b, unsigned.
func (s *Evolution) URem(a, b *Expr) *Expr {
	switch divisor, isConstant := b.Int(); {
	case b.Is(1):
		return s.Const(a.typ, 0)
	case isConstant && divisor.IsPowerOf2():
		return s.Extend(ZExt, s.Trunc(a, s.module.Int(divisor.Log2())), a.typ)
	}
	remainder := s.Sub(a, s.Mul(s.UDiv(a, b), b))
	if remainder.kind == Add && b.kind == Constant && !b.Is(0) && s.notes(remainder).modulus == nil {
		remainder.learned.modulus = b
		remainder.forgetRanges()
	}
	return remainder
}

// udivCeil is a / b rounded up, in a form that cannot overflow.
func (s *Evolution) udivCeil(a, b *Expr) *Expr {
	one := s.MinMax(UMin, a, s.Const(a.typ, 1))
	return s.Add(one, s.UDiv(s.Sub(a, one), b))
}

// Predicate is the comparison by which a min or a max picks its left operand.
func (k Kind) Predicate() ir.Predicate {
	switch k {
	case UMax:
		return ir.UGE
	case SMax:
		return ir.SGE
	case SMin:
		return ir.SLE
	}
	return ir.ULE
}

// MinMax returns the UMax, SMax, UMin, SMin or SeqUMin of expressions of one type.
func (s *Evolution) MinMax(kind Kind, ops ...*Expr) *Expr {
	var few [2][4]*Expr
	flat, kept := few[0][:0], few[1][:0]
	for _, op := range ops {
		if op.kind == kind {
			flat = append(flat, op.ops...)
		} else {
			flat = append(flat, op)
		}
	}
	if kind == SeqUMin && !slices.ContainsFunc(flat[1:], s.MayBePoison) {
		return s.MinMax(UMin, flat...)
	}
	if kind != SeqUMin {
		s.sort(flat)
	}
	for _, op := range flat {
		beats := func(other *Expr) bool { return s.isEvident(kind.Predicate(), other, op) }
		if slices.ContainsFunc(kept, beats) {
			continue
		}
		if kind != SeqUMin {
			kept = slices.DeleteFunc(kept, func(other *Expr) bool { return s.isEvident(kind.Predicate(), op, other) })
		}
		kept = append(kept, op)
	}
	if len(kept) == 1 {
		return kept[0]
	}
	return s.intern(kind, kept[0].typ, nil, 0, kept...)
}
