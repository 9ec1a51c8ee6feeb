// Arithmetic and comparison. Singles and doubles use the hardware: a double is
// wide enough that rounding first to it and then to a single does no harm.

package apfloat

import (
	"cmp"
	"math"

	"github.com/optplay/optplay/ir/apint"
)

func (f Format) inHardware() bool { return f == Single || f == Double }

// hardware returns a Single or Double that is not a NaN as a float64.
func (x Float) hardware() float64 {
	if x.format == Single {
		return float64(math.Float32frombits(uint32(x.bits.Uint64())))
	}
	return math.Float64frombits(x.bits.Uint64())
}

// fromHardware rounds v to a format. Hosts differ in the NaN that they make, so that is replaced.
func fromHardware(f Format, v float64) Float {
	switch {
	case math.IsNaN(v):
		return NaN(f)
	case f == Single && math.Abs(v) <= math.MaxFloat32:
		return Float{f, apint.New(32, uint64(math.Float32bits(float32(v))))}
	}
	return FromFloat64(f, v)
}

// standIn returns a float64 that acts like x in an operation with a zero or an infinity.
func (x Float) standIn() float64 {
	if x.IsZero() || x.IsInf() {
		return x.Float64()
	}
	return FromFloat64(Double, 1).CopySign(x).hardware()
}

func firstNaN(operands ...Float) (Float, bool) {
	for _, x := range operands {
		if x.IsNaN() {
			return x.Quiet(), true
		}
	}
	return Float{}, false
}

// binary applies an operation, given in hardware and in exact form. The latter
// gets only finite operands; the hardware settles the rest.
func binary(x, y Float, hardware func(a, b float64) float64, software func(v, w exact) exact) Float {
	if nan, ok := firstNaN(x, y); ok {
		return nan
	}
	if x.format.inHardware() {
		return fromHardware(x.format, hardware(x.hardware(), y.hardware()))
	}
	special := hardware(x.standIn(), y.standIn())
	if x.IsInf() || y.IsInf() || math.IsNaN(special) || math.IsInf(special, 0) {
		return fromHardware(x.format, special)
	}
	return software(x.exact(), y.exact()).nearest(x.format)
}

// Add returns x + y.
func (x Float) Add(y Float) Float {
	return binary(x, y, func(a, b float64) float64 { return a + b }, exact.add)
}

// Sub returns x - y.
func (x Float) Sub(y Float) Float {
	return binary(x, y, func(a, b float64) float64 { return a - b }, func(v, w exact) exact { return v.add(w.neg()) })
}

// Mul returns x * y.
func (x Float) Mul(y Float) Float {
	return binary(x, y, func(a, b float64) float64 { return a * b }, exact.mul)
}

// Div returns x / y.
func (x Float) Div(y Float) Float {
	return binary(x, y, func(a, b float64) float64 { return a / b },
		func(v, w exact) exact { return v.div(w, x.format.Precision()) })
}

// Rem returns the remainder of x / y with the sign of x, as frem and C's fmod do.
func (x Float) Rem(y Float) Float {
	if x.IsFinite() && y.IsInf() {
		return x
	}
	return binary(x, y, math.Mod, func(v, w exact) exact {
		exponent := min(v.exponent, w.exponent)
		remainder := v.scaledTo(exponent)
		remainder.Rem(remainder, w.scaledTo(exponent))
		return exact{v.negative, remainder.Abs(remainder), exponent}
	})
}

// FMA returns x * y + z, rounded once.
func (x Float) FMA(y, z Float) Float {
	if nan, ok := firstNaN(x, y, z); ok {
		return nan
	}
	if x.IsInf() || y.IsInf() || z.IsInf() {
		return fromHardware(x.format, x.standIn()*y.standIn()+z.standIn())
	}
	return x.exact().mul(y.exact()).add(z.exact()).nearest(x.format)
}

// Sqrt returns the square root of x.
func (x Float) Sqrt() Float {
	switch {
	case x.IsNaN() || x.IsZero() || x.Class() == PosInf:
		return x.Quiet()
	case x.IsNegative():
		return NaN(x.format)
	case x.format.inHardware():
		return fromHardware(x.format, math.Sqrt(x.hardware()))
	}
	return x.exact().sqrt(x.format.Precision()).nearest(x.format)
}

// Order is the outcome of a comparison. Its values are the bits of an fcmp
// predicate's number: a predicate holds if it has the outcome's bit.
type Order uint8

// The four outcomes.
const (
	Equal Order = 1 << iota
	Greater
	Less
	Unordered
)

// Compare orders x and y as numbers: the zeros are equal, and a NaN is unordered.
func (x Float) Compare(y Float) Order {
	var sign int
	switch {
	case x.IsNaN() || y.IsNaN():
		return Unordered
	case x.format.inHardware():
		sign = cmp.Compare(x.hardware(), y.hardware())
	case x.IsInf() || y.IsInf():
		sign = cmp.Compare(x.standIn(), y.standIn())
	default:
		difference := x.exact().add(y.exact().neg())
		sign = difference.scaledTo(difference.exponent).Sign()
	}
	return [...]Order{Less, Equal, Greater}[sign+1]
}

// Minimum returns the lesser value, with -0 below +0, or a NaN if either is one.
func (x Float) Minimum(y Float) Float {
	if nan, ok := firstNaN(x, y); ok {
		return nan
	}
	if order := x.Compare(y); order == Greater || order == Equal && y.IsNegative() {
		return y
	}
	return x
}

// Maximum returns the greater value, with +0 above -0, or a NaN if either is one.
func (x Float) Maximum(y Float) Float { return x.Neg().Minimum(y.Neg()).Neg() }

// MinimumNumber is like [Float.Minimum], but prefers a number to a NaN.
func (x Float) MinimumNumber(y Float) Float {
	switch {
	case x.IsNaN():
		return y.Quiet()
	case y.IsNaN():
		return x
	}
	return x.Minimum(y)
}

// MaximumNumber is like [Float.Maximum], but prefers a number to a NaN.
func (x Float) MaximumNumber(y Float) Float { return x.Neg().MinimumNumber(y.Neg()).Neg() }
