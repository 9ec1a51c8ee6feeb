// Known bits of arithmetic. Low bits come from reasoning about carries and
// factors of two; high bits come from the range of the result.

package apint

import "math/bits"

// addCarry describes k + l + carry. A column's carry-in is known if it is the
// same in the least and the greatest sum, since carries only grow with the operands.
func addCarry(k, l Known, carry Int) Known {
	if k.isNarrow() {
		least, most := k.One.low+l.One.low+carry.low, ^k.Zero.low+^l.Zero.low+carry.low
		known := (k.Zero.low | k.One.low) & (l.Zero.low | l.One.low) &^ (least ^ most)
		return k.with(^least&known, least&known)
	}
	least, most := k.UMin().Add(l.UMin()).Add(carry), k.UMax().Add(l.UMax()).Add(carry)
	return KnownConstant(least).keep(k.Mask().And(l.Mask()).AndNot(least.Xor(most)))
}

// bounded adds the high bits of a result that does not wrap, and so equals the saturating one.
func (k Known) bounded(a, b Known, flags NoWrap, unsigned, signed func(a, b Known) (least, most Int)) Known {
	if flags == 0 || a.IsUnknown() && b.IsUnknown() || a.HasConflict() || b.HasConflict() {
		return k
	}
	if flags&NUW != 0 {
		k = k.refine(commonPrefix(unsigned(a, b)))
	}
	if flags&NSW != 0 {
		k = k.refine(commonPrefix(signed(a, b)))
	}
	return k
}

// commonPrefix describes the values between two bounds, by the leading bits that these share.
func commonPrefix(least, most Int) Known {
	if least.Width() <= 64 {
		shared := ^lowMask(bits.Len64(least.low ^ most.low))
		return Known{least.withLow(^least.low & shared), least.withLow(least.low & shared)}
	}
	return KnownConstant(least).keep(HighBits(least.Width(), least.Xor(most).LeadingZeros()))
}

// Add describes k + l.
func (k Known) Add(l Known, flags NoWrap) Known {
	if k.IsUnknown() && l.IsUnknown() {
		return k
	}
	return addCarry(k, l, Zero(k.Width())).bounded(k, l, flags,
		func(a, b Known) (Int, Int) { return a.UMin().UAddSat(b.UMin()), a.UMax().UAddSat(b.UMax()) },
		func(a, b Known) (Int, Int) { return a.SMin().SAddSat(b.SMin()), a.SMax().SAddSat(b.SMax()) })
}

// Sub describes k - l.
func (k Known) Sub(l Known, flags NoWrap) Known {
	if k.IsUnknown() && l.IsUnknown() {
		return k
	}
	return addCarry(k, l.Not(), One(k.Width())).bounded(k, l, flags,
		func(a, b Known) (Int, Int) { return a.UMin().USubSat(b.UMax()), a.UMax().USubSat(b.UMin()) },
		func(a, b Known) (Int, Int) { return a.SMin().SSubSat(b.SMax()), a.SMax().SSubSat(b.SMin()) })
}

// Mul describes k * l.
func (k Known) Mul(l Known, flags NoWrap) Known {
	if k.IsUnknown() && l.IsUnknown() {
		return k
	}
	// The lowest unknown bit of one factor first shows in the product above the other's trailing zeros.
	low := min(k.Mask().TrailingOnes()+l.MinTrailingZeros(), l.Mask().TrailingOnes()+k.MinTrailingZeros())
	if _, overflow := k.UMax().UMulOverflow(l.UMax()); !overflow {
		flags |= NUW
	}
	product := KnownConstant(k.One.Mul(l.One)).keep(LowBits(k.Width(), low))
	return product.bounded(k, l, flags,
		func(a, b Known) (Int, Int) { return a.UMin().UMulSat(b.UMin()), a.UMax().UMulSat(b.UMax()) },
		func(a, b Known) (Int, Int) {
			return signedExtremes(a.SMin(), a.SMax(), b.SMin(), b.SMax(), Int.SMulSat)
		})
}

// exactQuotient adds the trailing bits of a / b, given that there is no remainder.
func (k Known) exactQuotient(a, b Known) Known {
	width := k.Width()
	least, most := max(a.MinTrailingZeros()-b.MaxTrailingZeros(), 0), a.MaxTrailingZeros()-b.MinTrailingZeros()
	low := Known{LowBits(width, least), Zero(width)}
	if least == most && a.IsNonZero() {
		low.One = OneBit(width, least)
	}
	return k.refine(low)
}

// UDiv describes the unsigned quotient; exact promises that there is no remainder.
func (k Known) UDiv(l Known, exact bool) Known {
	quotient := k.Range(false).UDiv(l.Range(false)).Known()
	if exact {
		return quotient.exactQuotient(k, l)
	}
	return quotient
}

// SDiv describes the signed quotient; exact promises that there is no remainder.
func (k Known) SDiv(l Known, exact bool) Known {
	quotients := k.Range(true).SDiv(l.Range(true))
	if !exact {
		return quotients.Known()
	}
	if k.IsNonZero() {
		quotients = quotients.nonZero()
	}
	return quotients.Known().exactQuotient(k, l)
}

// remainderLowBits describes the bits that subtracting multiples of l leaves alone.
func (k Known) remainderLowBits(l Known) Known {
	return k.keep(LowBits(k.Width(), l.MinTrailingZeros()))
}

// URem describes the unsigned remainder.
func (k Known) URem(l Known) Known {
	return k.remainderLowBits(l).refine(k.Range(false).URem(l.Range(false)).Known())
}

// SRem describes the signed remainder.
func (k Known) SRem(l Known) Known {
	low, remainders := k.remainderLowBits(l), k.Range(true).SRem(l.Range(true))
	if divisor, ok := l.Constant(); ok && divisor.IsPowerOf2() && divisor.Dec().IsSubsetOf(k.Zero) {
		return KnownConstant(Zero(k.Width()))
	}
	if low.IsNonZero() {
		remainders = remainders.nonZero()
	}
	return low.refine(remainders.Known())
}

// mostShiftsTried keeps the time for a very wide integer from growing with the square of its width.
const mostShiftsTried = 256

// shiftBy joins the results of a shift by each amount up to limit that fits the description.
func shiftBy(amount Known, limit int, shift func(n int) Known) Known {
	width := amount.Width()
	if n, ok := amount.Constant(); ok && n.Limit(width) <= min(limit, width-1) {
		return shift(n.Limit(width))
	}
	result, first := KnownConstant(Zero(width)), true
	least, most := amount.UMin().Limit(width), amount.UMax().Limit(min(limit, width-1))
	if most-least >= mostShiftsTried {
		return Known{Zero(width), Zero(width)}
	}
	for n := least; n <= most && !result.IsUnknown(); n++ {
		switch {
		case !amount.Allows(New(width, uint64(n))):
		case first:
			result, first = shift(n), false
		default:
			result = result.Either(shift(n))
		}
	}
	return result
}

// Shl describes k shifted left.
func (k Known) Shl(amount Known, flags NoWrap) Known {
	width, limit := k.Width(), k.Width()
	if flags&NSW != 0 {
		limit = max(k.MaxLeadingZeros(), k.Zero.LeadingZeros()) - 1
	}
	if flags&NUW != 0 {
		limit = min(limit, k.MaxLeadingZeros())
	}
	return shiftBy(amount, limit, func(n int) Known {
		shifted := Known{k.UMax().Shl(n).Not(), k.One.Shl(n)}
		if flags&NSW == 0 {
			return shifted
		}
		// The new sign equals every bit that was shifted out, and those are zeros under nuw.
		lost, sign := k.keep(HighBits(width, n)), Known{SignedMin(width), Zero(width)}
		switch {
		case !lost.Zero.IsZero() || flags&NUW != 0 && n > 0:
			return shifted.refine(sign)
		case lost.IsNonZero():
			return shifted.refine(sign.Not())
		}
		return shifted
	})
}

// rightShiftLimit returns the greatest amount by which k can be shifted right.
func (k Known) rightShiftLimit(exact bool) int {
	if exact {
		return k.MaxTrailingZeros()
	}
	return k.Width()
}

// LShr describes k shifted right and filled with zeros; exact promises that no set bit is lost.
func (k Known) LShr(amount Known, exact bool) Known {
	return shiftBy(amount, k.rightShiftLimit(exact), func(n int) Known { return Known{k.UMax().LShr(n).Not(), k.One.LShr(n)} })
}

// AShr describes k shifted right and filled with its sign; exact promises that no set bit is lost.
func (k Known) AShr(amount Known, exact bool) Known {
	return shiftBy(amount, k.rightShiftLimit(exact), func(n int) Known { return Known{k.Zero.AShr(n), k.One.AShr(n)} })
}

// UMaxWith describes the greater unsigned value.
func (k Known) UMaxWith(l Known) Known {
	switch {
	case k.UMin().UGE(l.UMax()):
		return k
	case l.UMin().UGE(k.UMax()):
		return l
	}
	return k.atLeast(l.UMin()).Either(l.atLeast(k.UMin()))
}

// atLeast describes k given that it is no less than bound: for as long as its
// leading bits cannot exceed those of the bound, they must match them.
func (k Known) atLeast(bound Int) Known {
	matching := HighBits(k.Width(), k.Zero.Or(bound).LeadingOnes())
	return k.refine(KnownConstant(bound).keep(matching))
}

// UMinWith describes the lesser unsigned value.
func (k Known) UMinWith(l Known) Known { return k.Not().UMaxWith(l.Not()).Not() }

// flipSign maps signed order onto unsigned order, and back.
func (k Known) flipSign() Known { return k.Xor(KnownConstant(SignedMin(k.Width()))) }

// SMaxWith describes the greater signed value.
func (k Known) SMaxWith(l Known) Known { return k.flipSign().UMaxWith(l.flipSign()).flipSign() }

// SMinWith describes the lesser signed value.
func (k Known) SMinWith(l Known) Known { return k.Not().SMaxWith(l.Not()).Not() }

// Abs describes the magnitude, leaving out the most negative value if it is poison.
func (k Known) Abs(minIsPoison bool) Known {
	if k.IsNonNegative() {
		return k
	}
	magnitude := KnownConstant(Zero(k.Width())).Sub(k, 0)
	if !k.IsNegative() {
		magnitude = magnitude.Either(k)
	}
	return magnitude.refine(k.Range(true).Abs(minIsPoison).Known())
}

// saturated describes a result that is the wrapping one if it cannot overflow, and anyway lies in results.
func saturated(wrapping Known, overflow Overflow, results Range) Known {
	if overflow == NeverOverflows {
		return wrapping.refine(results.Known())
	}
	return results.Known()
}

// UAddSat describes the result of [Int.UAddSat].
func (k Known) UAddSat(l Known) Known {
	r, s := k.Range(false), l.Range(false)
	return saturated(k.Add(l, 0), r.UAddOverflow(s), r.UAddSat(s))
}

// USubSat describes the result of [Int.USubSat].
func (k Known) USubSat(l Known) Known {
	r, s := k.Range(false), l.Range(false)
	return saturated(k.Sub(l, 0), r.USubOverflow(s), r.USubSat(s))
}

// SAddSat describes the result of [Int.SAddSat].
func (k Known) SAddSat(l Known) Known {
	r, s := k.Range(true), l.Range(true)
	return saturated(k.Add(l, 0), r.SAddOverflow(s), r.SAddSat(s))
}

// SSubSat describes the result of [Int.SSubSat].
func (k Known) SSubSat(l Known) Known {
	r, s := k.Range(true), l.Range(true)
	return saturated(k.Sub(l, 0), r.SSubOverflow(s), r.SSubSat(s))
}

// LeadingZeros describes the count of leading zeros, leaving out that of 0 if it is poison.
func (k Known) LeadingZeros(zeroIsPoison bool) Known {
	return k.Range(false).LeadingZeros(zeroIsPoison).Known()
}

// TrailingZeros describes the count of trailing zeros, leaving out that of 0 if it is poison.
func (k Known) TrailingZeros(zeroIsPoison bool) Known {
	return k.BitReverse().LeadingZeros(zeroIsPoison)
}

// PopCount describes the count of set bits.
func (k Known) PopCount() Known {
	return countRange(k.Width(), k.MinPopCount(), k.MaxPopCount()).Known()
}
