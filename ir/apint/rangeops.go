// Interval arithmetic. Operands for which an operation is poison or undefined,
// such as a zero divisor, add nothing to its result.

package apint

// unlessEmpty returns result, or the empty range if an operand is empty.
func unlessEmpty(r, s, result Range) Range {
	if r.IsEmpty() || s.IsEmpty() {
		return EmptyRange(result.Width())
	}
	return result
}

// unsignedCorners bounds an operation that is monotonic in each unsigned operand: its extremes are at theirs.
func unsignedCorners(r, s Range, op func(x, y Int) Int) Range {
	if r.IsEmpty() || s.IsEmpty() {
		return EmptyRange(r.Width())
	}
	a, b, c, d := op(r.UMin(), s.UMin()), op(r.UMin(), s.UMax()), op(r.UMax(), s.UMin()), op(r.UMax(), s.UMax())
	return Between(a.UMin(b).UMin(c).UMin(d), a.UMax(b).UMax(c).UMax(d))
}

// signedCorners bounds an operation that is monotonic in each signed operand.
func signedCorners(r, s Range, op func(x, y Int) Int) Range {
	if r.IsEmpty() || s.IsEmpty() {
		return EmptyRange(r.Width())
	}
	return Between(signedExtremes(r.SMin(), r.SMax(), s.SMin(), s.SMax(), op))
}

func signedExtremes(x0, x1, y0, y1 Int, op func(x, y Int) Int) (least, most Int) {
	a, b, c, d := op(x0, y0), op(x0, y1), op(x1, y0), op(x1, y1)
	return a.SMin(b).SMin(c).SMin(d), a.SMax(b).SMax(c).SMax(d)
}

// bySign joins the results of f on the negative and the other values of r. It skips an empty part.
func (r Range) bySign(p Preference, f func(part Range) Range) Range {
	result, negative := EmptyRange(r.Width()), Between(SignedMin(r.Width()), AllOnes(r.Width()))
	for _, half := range [...]Range{negative, negative.Inverse()} {
		if part := r.within(half); !part.IsEmpty() {
			result = result.UnionPreferring(f(part), p)
		}
	}
	return result
}

// within is an intersection that never reaches outside bounds.
func (r Range) within(bounds Range) Range {
	if both, ok := r.ExactIntersect(bounds); ok {
		return both
	}
	return bounds
}

// ZExt returns the values zero-extended to a width that is no smaller.
func (r Range) ZExt(width int) Range {
	if width == r.Width() {
		return r
	}
	return unlessEmpty(r, r, Between(r.UMin().ZExt(width), r.UMax().ZExt(width)))
}

// SExt returns the values sign-extended to a width that is no smaller.
func (r Range) SExt(width int) Range {
	if width == r.Width() {
		return r
	}
	return unlessEmpty(r, r, Between(r.SMin().SExt(width), r.SMax().SExt(width)))
}

// Trunc returns the values truncated to a width that is no larger.
func (r Range) Trunc(width int) Range {
	if r.span().ActiveBits() > width {
		return unlessEmpty(r, r, FullRange(width))
	}
	return unlessEmpty(r, r, NewRange(r.lower.Trunc(width), r.upper.Trunc(width)))
}

// TruncNoWrap is Trunc of the values that keep the promises.
func (r Range) TruncNoWrap(width int, flags NoWrap) Range {
	if flags&NUW != 0 {
		r = r.within(FullRange(width).ZExt(r.Width()))
	}
	if flags&NSW != 0 {
		r = r.within(FullRange(width).SExt(r.Width()))
	}
	return r.Trunc(width)
}

// Add returns the wrapping sums.
func (r Range) Add(s Range) Range {
	if _, laps := r.span().UAddOverflow(s.span()); laps {
		return unlessEmpty(r, s, FullRange(r.Width()))
	}
	return unlessEmpty(r, s, Between(r.lower.Add(s.lower), r.last().Add(s.last())))
}

// Not returns the values with their bits flipped.
func (r Range) Not() Range { return unlessEmpty(r, r, Between(r.last().Not(), r.lower.Not())) }

// Neg returns the negated values.
func (r Range) Neg() Range { return r.Not().Offset(One(r.Width())) }

// Sub returns the wrapping differences.
func (r Range) Sub(s Range) Range { return r.Add(s.Neg()) }

// Mul returns the wrapping products.
func (r Range) Mul(s Range) Range {
	for _, pair := range [...][2]Range{{r, s}, {s, r}} {
		if factor, ok := pair[0].Single(); ok && factor.IsOne() {
			return pair[1]
		} else if ok && factor.IsAllOnes() {
			return pair[1].Neg()
		}
	}
	if r.IsFull() && s.IsFull() {
		return r
	}
	if r.isNarrow() && !r.IsEmpty() && !s.IsEmpty() {
		return r.mulNarrow(s)
	}
	return r.mulWide(s)
}

// mulWide multiplies the bounds in twice as many bits, where nothing wraps.
func (r Range) mulWide(s Range) Range {
	width := r.Width()
	unsigned := unsignedCorners(r.ZExt(2*width), s.ZExt(2*width), Int.Mul)
	signed := signedCorners(r.SExt(2*width), s.SExt(2*width), Int.Mul)
	return PreferSmallest.choose(unsigned.Trunc(width), signed.Trunc(width))
}

// noWrap narrows the wrapping results: one that does not wrap is also the saturating result.
func (r Range) noWrap(s Range, flags NoWrap, wrapping Range, unsigned, signed func(r, s Range) Range) Range {
	if flags&NSW != 0 {
		wrapping = wrapping.Intersect(signed(r, s))
	}
	if flags&NUW != 0 {
		wrapping = wrapping.Intersect(unsigned(r, s))
	}
	return wrapping
}

// AddNoWrap returns the sums that keep the promises.
func (r Range) AddNoWrap(s Range, flags NoWrap) Range {
	if r.IsFull() && s.IsFull() {
		return r
	}
	return r.noWrap(s, flags, r.Add(s), Range.UAddSat, Range.SAddSat)
}

// SubNoWrap returns the differences that keep the promises.
func (r Range) SubNoWrap(s Range, flags NoWrap) Range {
	if r.IsFull() && s.IsFull() {
		return r
	}
	return r.noWrap(s, flags, r.Sub(s), Range.USubSat, Range.SSubSat)
}

// MulNoWrap returns the products that keep the promises.
func (r Range) MulNoWrap(s Range, flags NoWrap) Range {
	if r.IsFull() && s.IsFull() && r.Width() > 1 {
		return r
	}
	product := r.noWrap(s, flags, r.Mul(s), Range.UMulSat, Range.SMulSat)
	if one := One(r.Width()); flags == NUW|NSW && r.Width() > 1 && (r.SMin().SGT(one) || s.SMin().SGT(one)) {
		// Twice a negative value wraps as unsigned, so the other factor is not negative.
		return product.Intersect(ExactRegion(SGE, Zero(r.Width())))
	}
	return product
}

// UAddSat returns the results of [Int.UAddSat].
func (r Range) UAddSat(s Range) Range { return unsignedCorners(r, s, Int.UAddSat) }

// USubSat returns the results of [Int.USubSat].
func (r Range) USubSat(s Range) Range { return unsignedCorners(r, s, Int.USubSat) }

// UMulSat returns the results of [Int.UMulSat].
func (r Range) UMulSat(s Range) Range { return unsignedCorners(r, s, Int.UMulSat) }

// SAddSat returns the results of [Int.SAddSat].
func (r Range) SAddSat(s Range) Range { return signedCorners(r, s, Int.SAddSat) }

// SSubSat returns the results of [Int.SSubSat].
func (r Range) SSubSat(s Range) Range { return signedCorners(r, s, Int.SSubSat) }

// SMulSat returns the results of [Int.SMulSat].
func (r Range) SMulSat(s Range) Range { return signedCorners(r, s, Int.SMulSat) }

// byAmount adapts a shift to take its amount as an Int.
func byAmount(shift func(Int, int) Int) func(x, y Int) Int {
	return func(x, y Int) Int { return shift(x, y.Limit(x.Width())) }
}

// UShlSat returns the results of [Int.UShlSat].
func (r Range) UShlSat(s Range) Range {
	return unsignedCorners(r, s.validShifts(), byAmount(Int.UShlSat))
}

// SShlSat returns the results of [Int.SShlSat].
func (r Range) SShlSat(s Range) Range {
	return signedCorners(r, s.validShifts(), byAmount(Int.SShlSat))
}

// LShr returns the values shifted right, filled with zeros.
func (r Range) LShr(s Range) Range { return unsignedCorners(r, s.validShifts(), byAmount(Int.LShr)) }

// AShr returns the values shifted right, filled with their sign.
func (r Range) AShr(s Range) Range { return signedCorners(r, s.validShifts(), byAmount(Int.AShr)) }

// Shl returns the values shifted left.
func (r Range) Shl(s Range) Range {
	width, s := r.Width(), s.validShifts()
	least, most := s.UMin().Limit(width), s.UMax().Limit(width)
	switch {
	case most <= r.UMax().LeadingZeros(), least == most && most <= r.UMin().Xor(r.UMax()).LeadingZeros():
		return unsignedCorners(r, s, byAmount(Int.Shl)) // every value loses the same bits
	case most < min(r.SMin().SignBits(), r.SMax().SignBits()):
		return signedCorners(r, s, byAmount(Int.Shl))
	}
	return unlessEmpty(r, s, Between(Zero(width), AllOnes(width).Shl(least)))
}

// ShlNoWrap returns the left shifts that keep the promises.
func (r Range) ShlNoWrap(s Range, flags NoWrap) Range {
	width := r.Width()
	if flags == 0 || r.IsEmpty() || s.IsEmpty() {
		return r.Shl(s)
	}
	least, most := s.UMin().Limit(width), s.UMax().Limit(width-1)
	shifted := FullRange(width)
	if flags&NSW != 0 {
		shifted = r.bySign(PreferSigned, func(part Range) Range {
			if part.IsNegative() {
				return part.shlKeepingOnes(least, most)
			}
			return part.shlKeepingZeros(least, most, 1)
		})
	}
	if flags&NUW != 0 {
		shifted = shifted.Intersect(r.shlKeepingZeros(least, most, 0))
	}
	return shifted
}

// shlKeepingZeros shifts by least to most bits, so that no set bit is lost or enters the spare top bits.
func (r Range) shlKeepingZeros(least, most, spare int) Range {
	width := r.Width()
	if most = min(most, r.UMin().LeadingZeros()-spare); r.IsEmpty() || least > most {
		return EmptyRange(width)
	}
	room, greatest := r.UMax().LeadingZeros()-spare, Zero(width)
	if least <= room {
		greatest = r.UMax().Shl(min(most, room))
	}
	if most > room { // a smaller value goes further, and may fill all the bits above the shift
		greatest = greatest.UMax(BitsBetween(width, max(least, room+1), width-spare))
	}
	return Between(r.UMin().Shl(least), greatest)
}

// shlKeepingOnes shifts negative values by least to most bits, so that they do not overflow.
func (r Range) shlKeepingOnes(least, most int) Range {
	if most = min(most, r.SMax().LeadingOnes()-1); r.IsEmpty() || least > most {
		return EmptyRange(r.Width())
	}
	return Between(r.SMin().SShlSat(most), r.SMax().Shl(least))
}

func (r Range) nonZero() Range { return r.within(Only(Zero(r.Width())).Inverse()) }

// UDiv returns the unsigned quotients.
func (r Range) UDiv(s Range) Range { return unsignedCorners(r, s.nonZero(), Int.UDiv) }

// SDiv returns the signed quotients.
func (r Range) SDiv(s Range) Range {
	saturating := func(x, y Int) Int {
		quotient, overflow := x.SDivOverflow(y)
		return clampSigned(quotient, overflow, false)
	}
	return s.bySign(PreferSigned, func(divisors Range) Range {
		return r.bySign(PreferSigned, func(part Range) Range { return signedCorners(part, divisors.nonZero(), saturating) })
	})
}

// URem returns the unsigned remainders.
func (r Range) URem(s Range) Range {
	s = s.nonZero()
	x, single := r.Single()
	if y, ok := s.Single(); ok && single {
		return Only(x.URem(y))
	}
	if r.Always(ULT, s) {
		return unlessEmpty(r, s, r)
	}
	return Between(Zero(r.Width()), r.UMax().UMin(s.UMax().Dec()))
}

// SRem returns the signed remainders.
func (r Range) SRem(s Range) Range {
	return r.bySign(PreferSigned, func(part Range) Range {
		if part.IsNegative() {
			return part.Neg().URem(s.Abs(false)).Neg()
		}
		return part.URem(s.Abs(false))
	})
}

// And returns the bitwise conjunctions.
func (r Range) And(s Range) Range {
	if r.IsEmpty() || s.IsEmpty() {
		return EmptyRange(r.Width())
	}
	bounds := Between(r.leastMaskedBy(s).UMax(s.leastMaskedBy(r)), r.UMax().UMin(s.UMax()))
	return r.Known().And(s.Known()).Range(false).Intersect(bounds)
}

// leastMaskedBy is the leading bits of the least value, as far as no mask can clear one.
func (r Range) leastMaskedBy(masks Range) Int {
	return r.UMin().And(HighBits(r.Width(), masks.Known().One.Or(r.Known().Zero).LeadingOnes()))
}

// Or returns the bitwise disjunctions.
func (r Range) Or(s Range) Range { return r.Not().And(s.Not()).Not() }

// Xor returns the bitwise differences.
func (r Range) Xor(s Range) Range {
	a, b := r.Known(), s.Known()
	result := a.Xor(b).Range(false)
	// Flipping only bits that are set is a subtraction.
	switch {
	case a.UMax().IsSubsetOf(b.One):
		result = result.IntersectPreferring(s.Sub(r), PreferUnsigned)
	case b.UMax().IsSubsetOf(a.One):
		result = result.IntersectPreferring(r.Sub(s), PreferUnsigned)
	}
	return unlessEmpty(r, s, result)
}

// UMinWith returns the lesser unsigned values of each pair.
func (r Range) UMinWith(s Range) Range {
	return unsignedCorners(r, s, Int.UMin).IntersectPreferring(r.UnionPreferring(s, PreferUnsigned), PreferUnsigned)
}

// UMaxWith returns the greater unsigned values of each pair.
func (r Range) UMaxWith(s Range) Range { return r.Not().UMinWith(s.Not()).Not() }

// SMinWith returns the lesser signed values of each pair.
func (r Range) SMinWith(s Range) Range {
	return signedCorners(r, s, Int.SMin).IntersectPreferring(r.UnionPreferring(s, PreferSigned), PreferSigned)
}

// SMaxWith returns the greater signed values of each pair.
func (r Range) SMaxWith(s Range) Range { return r.Not().SMinWith(s.Not()).Not() }

// Abs returns the magnitudes, without that of the most negative value if it is poison.
func (r Range) Abs(minIsPoison bool) Range {
	return r.bySign(PreferUnsigned, func(part Range) Range {
		switch {
		case !part.IsNegative():
			return part
		case minIsPoison:
			return part.Without(Only(SignedMin(r.Width()))).Neg()
		}
		return part.Neg()
	})
}

// countRange returns the counts from least to most, as values of the width.
func countRange(width, least, most int) Range {
	return Between(New(width, uint64(least)), New(width, uint64(most)))
}

// LeadingZeros returns the counts of leading zeros, without that of 0 if it is poison.
func (r Range) LeadingZeros(zeroIsPoison bool) Range {
	if zeroIsPoison {
		r = r.nonZero()
	}
	return unlessEmpty(r, r, countRange(r.Width(), r.UMax().LeadingZeros(), r.UMin().LeadingZeros()))
}

// TrailingZeros returns the counts of trailing zeros, without that of 0 if it is poison.
func (r Range) TrailingZeros(zeroIsPoison bool) Range {
	if zeroIsPoison {
		r = r.nonZero()
	}
	if x, ok := r.Single(); ok {
		return countRange(r.Width(), x.TrailingZeros(), x.TrailingZeros())
	}
	// The roundest value is the least, or the one at which the highest differing bit turns on.
	most := max(r.UMin().TrailingZeros(), r.UMin().Xor(r.UMax()).Log2())
	return unlessEmpty(r, r, countRange(r.Width(), 0, most))
}

// PopCount returns the counts of set bits.
func (r Range) PopCount() Range {
	known := r.Known()
	least, most := known.One.PopCount(), known.UMax().PopCount()
	if !r.Contains(known.UMin()) {
		least++
	}
	if !r.Contains(known.UMax()) {
		most--
	}
	return unlessEmpty(r, r, countRange(r.Width(), least, most))
}

// Known returns the leading bits that all values share.
func (r Range) Known() Known {
	if r.IsEmpty() {
		return Unknown(r.Width())
	}
	return commonPrefix(r.UMin(), r.UMax())
}
