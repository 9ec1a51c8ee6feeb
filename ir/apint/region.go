// Regions: the values for which a comparison holds or an operation does not wrap.

package apint

// AllowedRegion returns the values x for which "x p y" holds for some y in r.
func AllowedRegion(p Pred, r Range) Range {
	width := r.Width()
	if r.IsEmpty() {
		return r
	}
	switch p {
	case EQ:
		return r
	case NE:
		if _, single := r.Single(); single {
			return r.Inverse()
		}
		return FullRange(width)
	case ULE:
		return Between(Zero(width), r.UMax())
	case UGE:
		return Between(r.UMin(), AllOnes(width))
	case SLE:
		return Between(SignedMin(width), r.SMax())
	case SGE:
		return Between(r.SMin(), SignedMax(width))
	case ULT:
		return Between(r.UMax(), AllOnes(width)).Inverse()
	case UGT:
		return Between(Zero(width), r.UMin()).Inverse()
	case SLT:
		return Between(r.SMax(), SignedMax(width)).Inverse()
	}
	return Between(SignedMin(width), r.SMin()).Inverse()
}

// SatisfyingRegion returns the values x for which "x p y" holds for every y in r.
func SatisfyingRegion(p Pred, r Range) Range { return AllowedRegion(p.Inverse(), r).Inverse() }

// ExactRegion returns the values x for which "x p y" holds.
func ExactRegion(p Pred, y Int) Range { return AllowedRegion(p, Only(y)) }

// Always reports whether "x p y" holds for every x in r and y in s.
func (r Range) Always(p Pred, s Range) bool { return SatisfyingRegion(p, s).ContainsRange(r) }

// AsComparison returns a test for membership: x is in r exactly when
// "x+offset p bound". The offset is zero whenever it can be.
func (r Range) AsComparison() (p Pred, bound, offset Int) {
	zero := Zero(r.Width())
	if x, ok := r.Single(); ok {
		return EQ, x, zero
	}
	if x, ok := r.Inverse().Single(); ok {
		return NE, x, zero
	}
	switch {
	case r.IsFull():
		return UGE, zero, zero
	case r.lower.IsZero():
		return ULT, r.upper, zero
	case r.lower.IsSignedMin():
		return SLT, r.upper, zero
	case r.upper.IsZero():
		return UGE, r.lower, zero
	case r.upper.IsSignedMin():
		return SGE, r.lower, zero
	}
	return ULT, r.upper.Sub(r.lower), r.lower.Neg()
}

// NoWrap is a set of promises that an operation does not overflow.
type NoWrap uint8

// The nuw and nsw flags.
const (
	NUW NoWrap = 1 << iota
	NSW
)

// noWrapRegion combines the unsigned and signed regions into values that keep every promise.
func noWrapRegion(flags NoWrap, other, unsigned, signed Range) Range {
	switch {
	case flags == 0 || other.IsEmpty():
		return FullRange(other.Width())
	case flags == NUW:
		return unsigned
	case flags == NSW:
		return signed
	}
	return unsigned.Inverse().Union(signed.Inverse()).Inverse()
}

// AddNoWrapRegion returns values x for which x + y keeps the promises for every
// y in r. For one promise, it and the other regions hold all such values.
func AddNoWrapRegion(r Range, flags NoWrap) Range {
	width, zero := r.Width(), Zero(r.Width())
	return noWrapRegion(flags, r, Between(zero, r.UMax().Not()),
		Between(SignedMin(width).Sub(r.SMin().SMin(zero)), SignedMax(width).Sub(r.SMax().SMax(zero))))
}

// SubNoWrapRegion returns values x for which x - y keeps the promises for every y in r.
func SubNoWrapRegion(r Range, flags NoWrap) Range {
	width, zero := r.Width(), Zero(r.Width())
	return noWrapRegion(flags, r, Between(r.UMax(), AllOnes(width)),
		Between(SignedMin(width).Add(r.SMax().SMax(zero)), SignedMax(width).Add(r.SMin().SMin(zero))))
}

// MulNoWrapRegion returns values x for which x * y keeps the promises for every y in r.
func MulNoWrapRegion(r Range, flags NoWrap) Range {
	width := r.Width()
	lowA, highA := signedFactors(r.SMin())
	lowB, highB := signedFactors(r.SMax())
	return noWrapRegion(flags, r, Between(Zero(width), AllOnes(width).UDiv(r.UMax().UMax(One(width)))),
		Between(lowA.SMax(lowB), highA.SMin(highB)))
}

// signedFactors returns the least and greatest values whose signed product with y fits.
func signedFactors(y Int) (least, most Int) {
	least, most = SignedMin(y.Width()), SignedMax(y.Width())
	switch {
	case y.IsZero():
		return least, most
	case y.IsAllOnes():
		return least.Inc(), most
	case y.IsNegative():
		return most.SDiv(y), least.SDiv(y)
	}
	return least.SDiv(y), most.SDiv(y)
}

// ShlNoWrapRegion returns values x for which x << y keeps the promises for every y in r that is below the width.
func ShlNoWrapRegion(r Range, flags NoWrap) Range {
	width, r := r.Width(), r.validShifts()
	most := r.UMax().Limit(width - 1)
	return noWrapRegion(flags, r, Between(Zero(width), AllOnes(width).LShr(most)),
		Between(SignedMin(width).AShr(most), SignedMax(width).AShr(most)))
}

// validShifts leaves out the amounts that make a shift poison.
func (r Range) validShifts() Range {
	width := r.Width()
	return r.IntersectPreferring(Between(Zero(width), New(width, uint64(width-1))), PreferUnsigned)
}

// Overflow says whether an operation on values from two ranges leaves the range of its type.
type Overflow uint8

// The answers.
const (
	MayOverflow Overflow = iota
	NeverOverflows
	AlwaysOverflowsLow
	AlwaysOverflowsHigh
)

// overflow tries op on the ends of two ranges, where a sum, a difference or a product has its extremes.
// isLow says, of operands that overflow, whether the true result is below the range of the type.
func (r Range) overflow(s Range, signed bool, op func(x, y Int) (Int, bool), isLow func(x, y Int) bool) Overflow {
	if r.IsEmpty() || s.IsEmpty() {
		return MayOverflow
	}
	ends := func(r Range) [2]Int {
		if signed {
			return [2]Int{r.SMin(), r.SMax()}
		}
		return [2]Int{r.UMin(), r.UMax()}
	}
	xs, ys, agreed := ends(r), ends(s), MayOverflow
	for corner := range 4 {
		x, y, here := xs[corner/2], ys[corner%2], NeverOverflows
		if _, overflows := op(x, y); overflows && isLow(x, y) {
			here = AlwaysOverflowsLow
		} else if overflows {
			here = AlwaysOverflowsHigh
		}
		if corner > 0 && here != agreed {
			return MayOverflow
		}
		agreed = here
	}
	return agreed
}

func never(_, _ Int) bool           { return false }
func always(_, _ Int) bool          { return true }
func firstIsNegative(x, _ Int) bool { return x.IsNegative() }
func signsDiffer(x, y Int) bool     { return x.IsNegative() != y.IsNegative() }

// UAddOverflow says whether the unsigned sums fit.
func (r Range) UAddOverflow(s Range) Overflow { return r.overflow(s, false, Int.UAddOverflow, never) }

// SAddOverflow says whether the signed sums fit.
func (r Range) SAddOverflow(s Range) Overflow {
	return r.overflow(s, true, Int.SAddOverflow, firstIsNegative)
}

// USubOverflow says whether the unsigned differences fit.
func (r Range) USubOverflow(s Range) Overflow { return r.overflow(s, false, Int.USubOverflow, always) }

// SSubOverflow says whether the signed differences fit.
func (r Range) SSubOverflow(s Range) Overflow {
	return r.overflow(s, true, Int.SSubOverflow, firstIsNegative)
}

// UMulOverflow says whether the unsigned products fit.
func (r Range) UMulOverflow(s Range) Overflow { return r.overflow(s, false, Int.UMulOverflow, never) }

// SMulOverflow says whether the signed products fit.
func (r Range) SMulOverflow(s Range) Overflow {
	return r.overflow(s, true, Int.SMulOverflow, signsDiffer)
}
