// Finite values as exact binary fractions. Every operation is done exactly in
// this form and then rounded once, which is how IEEE 754 defines it.

package apfloat

import (
	"math/big"

	"github.com/optplay/optplay/ir/apint"
)

// exact is the number ±mantissa × 2^exponent. Its mantissa is never modified.
type exact struct {
	negative bool
	mantissa *big.Int
	exponent int
}

// exact returns the value of a finite x.
func (x Float) exact() exact {
	f := x.format
	if f == PPCDoubleDouble {
		if x.IsZero() || !x.tail().IsFinite() {
			return x.head().exact()
		}
		return x.head().exact().add(x.tail().exact())
	}
	mantissa := x.bits.Trunc(f.significandBits()).Big()
	field := x.exponentField()
	if field != 0 {
		mantissa.SetBit(mantissa, f.Precision()-1, 1)
	}
	return exact{x.IsNegative(), mantissa, max(field, 1) - f.MaxExponent() - (f.Precision() - 1)}
}

// magnitude returns the exponent of the leading bit.
func (v exact) magnitude() int { return v.exponent + v.mantissa.BitLen() - 1 }

// scaledTo returns the signed multiple of 2^exponent that v is. The exponent must not exceed v's.
func (v exact) scaledTo(exponent int) *big.Int {
	n := new(big.Int).Lsh(v.mantissa, uint(v.exponent-exponent))
	if v.negative {
		n.Neg(n)
	}
	return n
}

func (v exact) add(w exact) exact {
	exponent := min(v.exponent, w.exponent)
	sum := v.scaledTo(exponent)
	sum.Add(sum, w.scaledTo(exponent))
	negative := sum.Sign() < 0 || v.negative && w.negative // only -0 + -0 is -0
	return exact{negative, sum.Abs(sum), exponent}
}

func (v exact) neg() exact { return exact{!v.negative, v.mantissa, v.exponent} }

func (v exact) mul(w exact) exact {
	return exact{v.negative != w.negative, new(big.Int).Mul(v.mantissa, w.mantissa), v.exponent + w.exponent}
}

// sticky appends a bit that records whether something nonzero was cut off. If the
// mantissa has more bits than a format, that is all that rounding needs to know.
func (v exact) sticky(cutOff bool) exact {
	mantissa := new(big.Int).Lsh(v.mantissa, 1)
	if cutOff {
		mantissa.SetBit(mantissa, 0, 1)
	}
	return exact{v.negative, mantissa, v.exponent - 1}
}

// div returns enough of v / w to round it to the precision.
func (v exact) div(w exact, precision int) exact {
	shift := precision + 2 + w.mantissa.BitLen()
	quotient := new(big.Int).Lsh(v.mantissa, uint(shift))
	_, remainder := quotient.QuoRem(quotient, w.mantissa, new(big.Int))
	return exact{v.negative != w.negative, quotient, v.exponent - w.exponent - shift}.sticky(remainder.Sign() != 0)
}

// sqrt returns enough of the square root to round it to the precision.
func (v exact) sqrt(precision int) exact {
	shift := 2*(precision+2) + v.exponent&1
	square := v.scaledTo(v.exponent - shift)
	root := new(big.Int).Sqrt(square)
	return exact{false, root, (v.exponent - shift) / 2}.sticky(new(big.Int).Mul(root, root).Cmp(square) != 0)
}

// Rounding chooses between the two neighbours of a value that falls between them.
type Rounding uint8

// The rounding directions of IEEE 754.
const (
	NearestEven Rounding = iota
	NearestAway
	TowardZero
	Down
	Up
)

// quantize rounds v to a multiple of 2^exponent, and reports whether it was one.
func (v exact) quantize(exponent int, mode Rounding) (exact, bool) {
	if exponent <= v.exponent {
		return exact{v.negative, new(big.Int).Lsh(v.mantissa, uint(v.exponent-exponent)), exponent}, true
	}
	dropped := exponent - v.exponent
	kept := new(big.Int).Rsh(v.mantissa, uint(dropped))
	half := v.mantissa.Bit(dropped-1) != 0
	rest := v.mantissa.Sign() != 0 && int(v.mantissa.TrailingZeroBits()) < dropped-1
	var away bool
	switch mode {
	case NearestEven:
		away = half && (rest || kept.Bit(0) != 0)
	case NearestAway:
		away = half
	case Down, Up:
		away = (half || rest) && v.negative == (mode == Down)
	}
	if away {
		kept.Add(kept, big.NewInt(1))
	}
	return exact{v.negative, kept, exponent}, !half && !rest
}

// round returns the value of the format nearest to v, and whether it is v.
func (v exact) round(f Format) (Float, bool) {
	if v.mantissa.Sign() == 0 {
		return Zero(f, v.negative), true
	}
	precision := f.Precision()
	v, isExact := v.quantize(max(v.magnitude(), f.MinExponent())-precision+1, NearestEven)
	if v.mantissa.BitLen() > precision { // rounding carried into a new leading bit
		v, _ = v.quantize(v.exponent+1, TowardZero)
	}
	switch {
	case v.magnitude() > f.MaxExponent():
		return Inf(f, v.negative), false
	case f == PPCDoubleDouble:
		head, _ := v.round(Double)
		if head.IsInf() {
			head = Largest(Double, v.negative)
		}
		tail, _ := v.add(head.exact().neg()).round(Double)
		return pair(head, tail), isExact
	}
	field := 0
	if v.mantissa.BitLen() == precision {
		field = v.magnitude() + f.MaxExponent()
	}
	return encode(f, v.negative, field, apint.FromBig(precision, v.mantissa)), isExact
}

func (v exact) nearest(f Format) Float {
	x, _ := v.round(f)
	return x
}
