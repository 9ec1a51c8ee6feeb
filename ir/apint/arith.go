// Arithmetic modulo 2^width, and its overflow-reporting and saturating forms.

package apint

import (
	"math/big"
	"math/bits"
)

// viaBig applies a big.Int method to the unsigned values and truncates.
func viaBig(op func(z, x, y *big.Int) *big.Int, x, y Int) Int {
	return FromBig(x.Width(), op(new(big.Int), x.Big(), y.Big()))
}

// viaSignedBig applies a big.Int method to the signed values and truncates.
func viaSignedBig(op func(z, x, y *big.Int) *big.Int, x, y Int) Int {
	return FromBig(x.Width(), op(new(big.Int), x.SignedBig(), y.SignedBig()))
}

// Add returns x + y, wrapping.
func (x Int) Add(y Int) Int {
	if x.Width() <= 64 {
		return x.withLow(x.low + y.low)
	}
	if x.isSmall() && y.isSmall() {
		return NewSigned(x.Width(), int64(x.low+y.low))
	}
	return viaBig((*big.Int).Add, x, y)
}

// Sub returns x - y, wrapping.
func (x Int) Sub(y Int) Int {
	if x.Width() <= 64 {
		return x.withLow(x.low - y.low)
	}
	if x.isSmall() && y.isSmall() {
		return NewSigned(x.Width(), int64(x.low-y.low))
	}
	return viaBig((*big.Int).Sub, x, y)
}

// Mul returns x * y, wrapping.
func (x Int) Mul(y Int) Int {
	if x.Width() <= 64 {
		return x.withLow(x.low * y.low)
	}
	if y.IsOne() {
		return x
	}
	return viaBig((*big.Int).Mul, x, y)
}

// Inc returns x + 1, wrapping.
func (x Int) Inc() Int {
	if x.Width() <= 64 {
		return x.withLow(x.low + 1)
	}
	return x.Add(One(x.Width()))
}

// Dec returns x - 1, wrapping.
func (x Int) Dec() Int {
	if x.Width() <= 64 {
		return x.withLow(x.low - 1)
	}
	return x.Sub(One(x.Width()))
}

// Neg returns -x, wrapping.
func (x Int) Neg() Int { return Zero(x.Width()).Sub(x) }

// Abs returns the magnitude of the signed value. The most negative value maps to itself.
func (x Int) Abs() Int {
	if x.IsNegative() {
		return x.Neg()
	}
	return x
}

// UDiv returns the unsigned quotient. Like the other divisions, it panics if y is zero.
func (x Int) UDiv(y Int) Int {
	if x.Width() <= 64 {
		return x.withLow(x.low / y.low)
	}
	return viaBig((*big.Int).Quo, x, y)
}

// URem returns the unsigned remainder.
func (x Int) URem(y Int) Int {
	if x.Width() <= 64 {
		return x.withLow(x.low % y.low)
	}
	return viaBig((*big.Int).Rem, x, y)
}

// SDiv returns the signed quotient, rounded toward zero and wrapping.
func (x Int) SDiv(y Int) Int {
	if x.Width() <= 64 {
		return NewSigned(x.Width(), x.Int64()/y.Int64())
	}
	return viaSignedBig((*big.Int).Quo, x, y)
}

// SRem returns the signed remainder, which has the sign of x.
func (x Int) SRem(y Int) Int {
	if x.Width() <= 64 {
		return NewSigned(x.Width(), x.Int64()%y.Int64())
	}
	return viaSignedBig((*big.Int).Rem, x, y)
}

// UDivCeil returns the unsigned quotient, rounded up.
func (x Int) UDivCeil(y Int) Int {
	if x.URem(y).IsZero() {
		return x.UDiv(y)
	}
	return x.UDiv(y).Inc()
}

// Inverse returns the y for which x * y wraps to 1. x must be odd.
func (x Int) Inverse() Int {
	// Each step of Newton's iteration doubles the number of correct low bits.
	y := x
	for correct := 3; correct < x.Width(); correct *= 2 {
		y = y.Mul(New(x.Width(), 2).Sub(x.Mul(y)))
	}
	return y
}

// UAddOverflow returns x + y, and whether the unsigned sum does not fit.
func (x Int) UAddOverflow(y Int) (Int, bool) {
	sum := x.Add(y)
	return sum, sum.ULT(x)
}

// SAddOverflow returns x + y, and whether the signed sum does not fit.
func (x Int) SAddOverflow(y Int) (Int, bool) {
	sum := x.Add(y)
	return sum, x.IsNegative() == y.IsNegative() && sum.IsNegative() != x.IsNegative()
}

// USubOverflow returns x - y, and whether the unsigned difference does not fit.
func (x Int) USubOverflow(y Int) (Int, bool) { return x.Sub(y), x.ULT(y) }

// SSubOverflow returns x - y, and whether the signed difference does not fit.
func (x Int) SSubOverflow(y Int) (Int, bool) {
	diff := x.Sub(y)
	return diff, x.IsNegative() != y.IsNegative() && diff.IsNegative() != x.IsNegative()
}

// UMulOverflow returns x * y, and whether the unsigned product does not fit.
func (x Int) UMulOverflow(y Int) (Int, bool) {
	if x.Width() <= 64 {
		high, low := bits.Mul64(x.low, y.low)
		return x.withLow(low), high != 0 || low > lowMask(x.Width())
	}
	product := new(big.Int).Mul(x.Big(), y.Big())
	return FromBig(x.Width(), product), product.BitLen() > x.Width()
}

// SMulOverflow returns x * y, and whether the signed product does not fit.
func (x Int) SMulOverflow(y Int) (Int, bool) {
	magnitude, overflow := x.Abs().UMulOverflow(y.Abs())
	if x.IsNegative() != y.IsNegative() {
		return magnitude.Neg(), overflow || magnitude.UGT(SignedMin(x.Width()))
	}
	return magnitude, overflow || magnitude.IsNegative()
}

// SDivOverflow returns x / y, and whether the signed quotient does not fit.
func (x Int) SDivOverflow(y Int) (Int, bool) { return x.SDiv(y), x.IsSignedMin() && y.IsAllOnes() }

// UShlOverflow returns x << n, and whether a set bit is lost or n is not below the width.
func (x Int) UShlOverflow(n int) (Int, bool) {
	return x.Shl(n), n >= x.Width() || n > x.LeadingZeros()
}

// SShlOverflow returns x << n, and whether the signed value does not fit or n is not below the width.
func (x Int) SShlOverflow(n int) (Int, bool) { return x.Shl(n), n >= x.SignBits() }

func clampUnsigned(v Int, overflow bool) Int {
	if overflow {
		return AllOnes(v.Width())
	}
	return v
}

func clampSigned(v Int, overflow, negative bool) Int {
	switch {
	case !overflow:
		return v
	case negative:
		return SignedMin(v.Width())
	}
	return SignedMax(v.Width())
}

// UAddSat returns the unsigned value nearest to x + y.
func (x Int) UAddSat(y Int) Int { return clampUnsigned(x.UAddOverflow(y)) }

// USubSat returns the unsigned value nearest to x - y.
func (x Int) USubSat(y Int) Int { return x.UMax(y).Sub(y) }

// UMulSat returns the unsigned value nearest to x * y.
func (x Int) UMulSat(y Int) Int { return clampUnsigned(x.UMulOverflow(y)) }

// UShlSat returns the unsigned value nearest to x * 2^n.
func (x Int) UShlSat(n int) Int {
	v, overflow := x.UShlOverflow(n)
	return clampUnsigned(v, overflow && !x.IsZero())
}

// SAddSat returns the signed value nearest to x + y.
func (x Int) SAddSat(y Int) Int {
	v, overflow := x.SAddOverflow(y)
	return clampSigned(v, overflow, x.IsNegative())
}

// SSubSat returns the signed value nearest to x - y.
func (x Int) SSubSat(y Int) Int {
	v, overflow := x.SSubOverflow(y)
	return clampSigned(v, overflow, x.IsNegative())
}

// SMulSat returns the signed value nearest to x * y.
func (x Int) SMulSat(y Int) Int {
	v, overflow := x.SMulOverflow(y)
	return clampSigned(v, overflow, x.IsNegative() != y.IsNegative())
}

// SShlSat returns the signed value nearest to x * 2^n.
func (x Int) SShlSat(n int) Int {
	v, overflow := x.SShlOverflow(n)
	return clampSigned(v, overflow && !x.IsZero(), x.IsNegative())
}

// STruncSat returns the signed value of the given width nearest to x.
func (x Int) STruncSat(width int) Int {
	return clampSigned(x.Trunc(width), x.SignificantBits() > width, x.IsNegative())
}
