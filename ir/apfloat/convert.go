// Conversions between formats, and to and from integers.

package apfloat

import (
	"math"

	"github.com/optplay/optplay/ir/apint"
)

// Convert rounds x to another format, and reports whether nothing was lost.
//
// A NaN keeps its sign and the leading bits of its payload. A signaling NaN stays
// signaling, as the textual IR needs; fpext and fptrunc also call [Float.Quiet].
func (x Float) Convert(f Format) (Float, bool) {
	switch {
	case x.format == f:
		return x, true
	case x.IsNaN():
		return x.head().convertNaN(f)
	case x.IsInf():
		return Inf(f, x.IsNegative()), true
	case x.format == Single && f == Double:
		return fromHardware(f, x.hardware()), true
	case x.format == Double && f == Single && math.Abs(x.hardware()) <= math.MaxFloat32:
		y := fromHardware(f, x.hardware())
		return y, y.hardware() == x.hardware()
	}
	return x.exact().round(f)
}

func (x Float) convertNaN(f Format) (Float, bool) {
	if f == PPCDoubleDouble {
		head, isExact := x.Convert(Double)
		return pair(head, Zero(Double, false)), isExact
	}
	from, to := x.format.Precision()-1, f.Precision()-1
	aligned := x.fraction().Concat(apint.Zero(to))
	payload := aligned.Extract(to, from)
	isExact := aligned.Trunc(from).IsZero()
	if payload.IsZero() { // that would encode an infinity
		payload, isExact = payload.SetBit(f.quietBit()), false
	}
	return encode(f, x.IsNegative(), f.specialExponent(), apint.One(1).Concat(payload)), isExact
}

// FromInt rounds an integer to the format, and reports whether nothing was lost.
func FromInt(f Format, v apint.Int, signed bool) (Float, bool) {
	negative := signed && v.IsNegative()
	if negative {
		v = v.Neg()
	}
	return exact{negative, v.Big(), 0}.round(f)
}

// ToInt rounds x toward zero to an integer, and reports whether that fits the
// width. If not, the result is the nearest integer that does, or 0 for a NaN.
func (x Float) ToInt(width int, signed bool) (v apint.Int, fits bool) {
	least, most := apint.Zero(width), apint.AllOnes(width)
	if signed {
		least, most = apint.SignedMin(width), apint.SignedMax(width)
	}
	if x.IsNaN() {
		return apint.Zero(width), false
	}
	bound := most
	if x.IsNegative() {
		bound = least
	}
	if x.IsInf() {
		return bound, false
	}
	whole, _ := x.exact().quantize(0, TowardZero)
	if whole.mantissa.Cmp(bound.Big()) > 0 { // the unsigned value of each bound is its magnitude
		return bound, false
	}
	return apint.FromBig(width, whole.scaledTo(0)), true
}

// Round rounds x to a whole number.
func (x Float) Round(mode Rounding) Float {
	if !x.IsFinite() {
		return x.Quiet()
	}
	whole, _ := x.exact().quantize(0, mode)
	return whole.nearest(x.format)
}

// Scale returns x × 2^n.
func (x Float) Scale(n int) Float {
	if !x.IsFinite() {
		return x.Quiet()
	}
	const beyondEveryFormat = 1 << 16
	v := x.exact()
	v.exponent += min(max(n, -beyondEveryFormat), beyondEveryFormat)
	return v.nearest(x.format)
}

// Frexp splits x into a fraction of magnitude in [0.5, 1) and a power of two.
// For a zero, an infinity or a NaN, the exponent is 0.
func (x Float) Frexp() (fraction Float, exponent int) {
	if !x.IsFinite() || x.IsZero() {
		return x.Quiet(), 0
	}
	exponent = x.exact().magnitude() + 1
	return x.Scale(-exponent), exponent
}

// ExactInverse returns 1/x if that is normal and needs no rounding, so that
// multiplying by it is the same as dividing by x.
func (x Float) ExactInverse() (Float, bool) {
	fraction, _ := x.Frexp()
	inverse := FromFloat64(x.format, 1).Div(x)
	return inverse, x.format.IsIEEE() && x.IsNormal() && fraction.Abs().Is(0.5) && inverse.IsNormal()
}
