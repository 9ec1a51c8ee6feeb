package scev

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// Range holds every value of an expression. Where there is a choice, it suits unsigned questions.
func (s *Evolution) Range(e *Expr) apint.Range { return s.rangeOf(e, false) }

// SignedRange is Range for signed questions.
func (s *Evolution) SignedRange(e *Expr) apint.Range { return s.rangeOf(e, true) }

// IsNonNegative reports whether an expression is never below zero, signed.
func (s *Evolution) IsNonNegative(e *Expr) bool { return s.SignedRange(e).IsNonNegative() }

// IsPositive reports whether an expression is always above zero, signed.
func (s *Evolution) IsPositive(e *Expr) bool { return s.SignedRange(e).SMin().IsPositive() }

// IsNegative reports whether an expression is always below zero, signed.
func (s *Evolution) IsNegative(e *Expr) bool { return s.SignedRange(e).IsNegative() }

func (s *Evolution) rangeOf(e *Expr, signed bool) apint.Range {
	if e.kind == Constant {
		return apint.Only(e.number)
	}
	s.forgetWeakened()
	slot := &s.notes(e).ranges[0]
	if signed {
		slot = &e.learned.ranges[1]
	}
	if slot.Width() != 0 {
		return *slot
	}
	full := apint.FullRange(e.Width())
	if s.depth >= maxDepth {
		return full
	}
	s.depth++
	*slot = full // a phi may lead back here
	*slot = s.computeRange(e, signed, s.rangeOf)
	s.depth--
	if s.counting > 0 {
		s.provisional = append(s.provisional, e)
	}
	return *slot
}

func preference(signed bool) apint.Preference {
	if signed {
		return apint.PreferSigned
	}
	return apint.PreferUnsigned
}

func (s *Evolution) computeRange(e *Expr, signed bool, of func(*Expr, bool) apint.Range) apint.Range {
	width := e.Width()
	var r apint.Range
	if multiples := apint.LowBits(width, min(s.TrailingZeros(e), width-1)).Not(); signed {
		r = apint.Between(apint.SignedMin(width), apint.SignedMax(width).And(multiples))
	} else {
		r = apint.Between(apint.Zero(width), multiples)
	}
	narrow := func(to apint.Range) { r = r.IntersectPreferring(to, preference(signed)) }
	fold := func(combine func(a, b apint.Range) apint.Range) {
		all := of(e.ops[0], signed)
		for _, op := range e.ops[1:] {
			all = combine(all, of(op, signed))
		}
		narrow(all)
	}
	switch e.kind {
	case Trunc:
		narrow(of(e.ops[0], signed).Trunc(width))
	case ZExt:
		narrow(of(e.ops[0], signed).ZExt(width))
	case SExt:
		narrow(of(e.ops[0], signed).SExt(width))
	case PtrToInt:
		narrow(of(e.ops[0], signed))
	case Add:
		fold(func(a, b apint.Range) apint.Range { return a.AddNoWrap(b, e.promises()) })
		if modulus, ok := s.notes(e).modulus.Int(); ok && !signed {
			narrow(apint.NewRange(apint.Zero(width), modulus))
		}
	case Mul:
		fold(apint.Range.Mul)
	case UDiv:
		if quotients := of(e.ops[0], signed).UDiv(of(e.ops[1], signed)); !quotients.IsEmpty() {
			narrow(quotients)
		}
	case UMax:
		fold(apint.Range.UMaxWith)
	case SMax:
		fold(apint.Range.SMaxWith)
	case UMin, SeqUMin:
		fold(apint.Range.UMinWith)
	case SMin:
		fold(apint.Range.SMinWith)
	case AddRec:
		s.recurrenceRange(e, of, narrow)
	case Unknown:
		s.valueRange(e, signed, narrow)
	}
	if r.IsEmpty() { // only code that cannot run has no value
		return apint.FullRange(width)
	}
	return r
}

// promises are the flags that hold for each partial sum.
func (e *Expr) promises() (promises apint.NoWrap) {
	if e.Has(NUW) {
		promises |= apint.NUW
	}
	if e.Has(NSW) && len(e.ops) == 2 {
		promises |= apint.NSW
	}
	return promises
}

func (s *Evolution) recurrenceRange(rec *Expr, of func(*Expr, bool) apint.Range, narrow func(apint.Range)) {
	width := rec.Width()
	if rec.Has(NUW) {
		narrow(apint.Between(of(rec.Start(), false).UMin(), apint.AllOnes(width)))
	}
	if !rec.IsAffine() {
		return
	}
	starts, steps := of(rec.Start(), true), of(rec.Step(), true)
	if rec.Has(NSW) && steps.IsNonNegative() {
		narrow(apint.Between(starts.SMin(), apint.SignedMax(width)))
	} else if rec.Has(NSW) && !steps.SMax().IsPositive() {
		narrow(apint.Between(apint.SignedMin(width), starts.SMax()))
	}
	most, ok := s.MaxBackedges(rec.loop)
	if !ok || most.ActiveBits() > width {
		return
	}
	most = most.ZExt(width)
	asSigned := swept(starts, steps.SMin(), most, true).Union(swept(starts, steps.SMax(), most, true))
	narrow(asSigned.Intersect(swept(of(rec.Start(), false), of(rec.Step(), false).UMax(), most, false)))
}

// swept is the values passed on the way from any of the starts, in up to n steps.
func swept(starts apint.Range, step, n apint.Int, signed bool) apint.Range {
	if step.IsZero() || n.IsZero() || starts.IsFull() {
		return starts
	}
	descends := signed && step.IsNegative()
	if descends {
		step = step.Neg()
	}
	distance, overflows := step.UMulOverflow(n)
	first, last := starts.Lower(), starts.Upper().Dec()
	if _, comesRound := distance.UAddOverflow(last.Sub(first)); overflows || comesRound {
		return apint.FullRange(n.Width())
	}
	if descends {
		return apint.Between(first.Sub(distance), last)
	}
	return apint.Between(first, last.Add(distance))
}

// valueBits is what package facts said of an Unknown. Asking takes long, and ranges are often worked out anew.
type valueBits struct {
	epoch    ir.Epoch
	known    apint.Known
	signBits int // 0 until asked
	zeros    int // trailing, as first found
}

func (s *Evolution) bitsOf(unknown *Expr) *valueBits {
	notes, now := s.notes(unknown), s.module.Epoch()
	if notes.bits == nil {
		known := s.facts.Known(unknown.value)
		notes.bits = &valueBits{epoch: now, known: known, zeros: min(known.MinTrailingZeros(), unknown.Width())}
	} else if bits := notes.bits; bits.epoch != now {
		bits.epoch, bits.known, bits.signBits = now, s.facts.Known(unknown.value), 0
	}
	return notes.bits
}

func (s *Evolution) valueRange(unknown *Expr, signed bool, narrow func(apint.Range)) {
	v, width, bits := unknown.value, unknown.Width(), s.bitsOf(unknown)
	if declared, ok := facts.DeclaredRange(v); ok {
		narrow(declared)
	}
	if known := bits.known; known.Width() == width && !known.HasConflict() {
		narrow(known.Range(signed))
	}
	if v.Type().IsInt() {
		if bits.signBits == 0 {
			bits.signBits = s.facts.SignBits(v)
		}
		copies := bits.signBits - 1
		narrow(apint.Between(apint.SignedMin(width).AShr(copies), apint.SignedMax(width).AShr(copies)))
	} else if size, orNull := facts.DereferenceableBytes(v); !signed && size > 1 && width <= 64 && size>>(width-1) == 0 {
		// The object must fit below the top of memory.
		align := s.facts.Alignment(v)
		lowest := apint.New(width, align)
		if orNull || !s.facts.IsNonZero(v) {
			lowest = apint.Zero(width)
		}
		narrow(apint.Between(lowest, apint.New(width, ^size&^(align-1))))
	}
	if phi := ir.AsOp(v, ir.Phi); phi != nil {
		all := apint.EmptyRange(width)
		for i := 0; i < phi.NumOperands() && !all.IsFull(); i++ {
			all = all.Union(s.rangeOf(s.Of(phi.Operand(i)), signed))
		}
		narrow(all)
	}
}

// TrailingZeros is how many of an expression's low bits are sure to be zero.
func (s *Evolution) TrailingZeros(e *Expr) int {
	switch e.kind {
	case Constant:
		return e.number.TrailingZeros()
	case Unknown:
		if s.notes(e).bits == nil {
			s.bitsOf(e)
		}
		return e.learned.bits.zeros
	case UDiv:
		return 0
	case Mul:
		total := 0
		for _, op := range e.ops {
			total += s.TrailingZeros(op)
		}
		return min(total, e.Width())
	}
	least := e.Width()
	for _, op := range e.ops {
		least = min(least, s.TrailingZeros(op))
	}
	return least
}
