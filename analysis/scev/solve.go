package scev

// This file finds the first iteration in which an affine recurrence reaches zero, or passes a bound.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

func (s *Evolution) countToZero(x exit, e *Expr) Count {
	for e.kind == ZExt || e.kind == SExt {
		e = e.ops[0]
	}
	if e.Is(0) {
		return Count{Exact: e}
	}
	if !e.IsAffineIn(x.loop) {
		return Count{}
	}
	start, step := s.AtScope(e.Start(), x.loop.Parent()), e.Step()
	distance, stride := s.Neg(start), step
	if s.IsNegative(step) {
		distance, stride = start, s.Neg(step)
	} else if !s.IsPositive(step) {
		return Count{}
	}
	switch n, isConstant := step.Int(); {
	case stride.Is(1):
		return Count{Exact: distance, ConstantMax: s.Number(s.mostAtEntry(x, distance))}
	case x.isOnly && e.Has(NW) && s.HasNoAbnormalExits(x.loop): // it cannot step over zero and come round again
		return Count{Exact: s.UDiv(distance, stride)}
	case isConstant && s.TrailingZeros(start) >= n.TrailingZeros():
		// Solve step * count = -start modulo 2^width, with the inverse of the step's odd part.
		twos := n.TrailingZeros()
		inverse := s.Number(n.LShr(twos).Inverse().And(apint.LowBits(n.Width(), n.Width()-twos)))
		return Count{Exact: s.UDiv(s.Mul(s.Neg(start), inverse), s.Number(apint.OneBit(n.Width(), twos)))}
	}
	return Count{}
}

// mostAtEntry bounds a count. A rotated loop runs n-1 backedges after a test that n is not zero.
func (s *Evolution) mostAtEntry(x exit, count *Expr) apint.Int {
	most := s.RangeAtEntry(x.loop, count, false).UMax()
	if trips := s.Plus(count, 1); s.HoldsAtEntry(x.loop, ir.NE, trips, s.Const(count.typ, 0)) {
		most = most.UMin(s.Range(trips).UMax().Dec())
	}
	return most
}

// countToBound counts a loop that goes on while rec is strictly below, or strictly above, a bound.
func (s *Evolution) countToBound(x exit, p ir.Predicate, rec, bound *Expr) Count {
	l, signed, start, stride := x.loop, p.IsSigned(), rec.Start(), rec.Step()
	// span is how far one value lies beyond another, in the direction of travel.
	span := s.Sub
	nearer, farther := minAndMax(signed)
	if p.IsGreater() {
		span = func(a, b *Expr) *Expr { return s.Sub(b, a) }
		stride, farther = s.Neg(stride), nearer
	}
	if !s.IsPositive(stride) {
		return Count{}
	}
	extreme := extremeFor(p, rec.Width())
	room := func(r apint.Range) (least, most apint.Int) { // between some values and the extreme
		low, high := r.UMin(), r.UMax()
		if signed {
			low, high = r.SMin(), r.SMax()
		}
		if p.IsGreater() {
			return low.Sub(extreme), high.Sub(extreme)
		}
		return extreme.Sub(high), extreme.Sub(low)
	}
	afterBound, _ := room(s.rangeOf(bound, signed))
	_, afterStart := room(s.rangeOf(start, signed))
	strides := s.SignedRange(stride)
	cannotOvershoot := afterBound.UGE(strides.SMax().Dec())
	if !cannotOvershoot && !(x.isOnly && rec.Has(flagFor(p)) && (signed || p.IsLess())) {
		return Count{}
	}

	travel := afterStart.USubSat(afterBound.UMax(strides.SMin().Dec()))
	count := Count{ConstantMax: s.Number(travel.UDivCeil(strides.SMin()))}
	if !s.IsAvailableAtEntry(bound, l) {
		return count
	}
	before := s.Sub(start, rec.Step())
	if s.HoldsAtEntry(l, p, before, start) && s.HoldsAtEntry(l, p, before, bound) {
		count.Exact = s.UDiv(s.Plus(span(bound, before), -1), stride)
		return count
	}
	end := bound
	justBefore := s.Plus(start, -direction(p))
	if !s.HoldsAtEntry(l, p.NonStrict(), start, bound) && !s.HoldsAtEntry(l, p, justBefore, bound) {
		end = s.MinMax(farther, bound, start)
	}
	// Rounding up by adding cannot overflow if the last value is known to exist.
	n, isConstant := stride.Int()
	if cannotOvershoot || isConstant && n.IsPowerOf2() && s.HasNoAbnormalExits(l) {
		count.Exact = s.UDiv(s.Add(span(end, start), s.Plus(stride, -1)), stride)
	} else {
		count.Exact = s.udivCeil(span(end, start), stride)
	}
	return count
}
