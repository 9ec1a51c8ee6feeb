// Package apfloat provides LLVM's floating-point formats, with arithmetic that
// gives the same bits on every host.
//
// Results are rounded to nearest, ties to even. An operation on a NaN returns
// its first NaN operand, made quiet; an invalid one returns the positive quiet
// NaN. The operands of an operation must share a format.
package apfloat

import (
	"math"

	"github.com/optplay/optplay/ir/apint"
)

// Format is a floating-point encoding.
type Format uint8

// The formats of half, bfloat, float, double, x86_fp80, fp128 and ppc_fp128.
const (
	Half Format = iota
	BFloat
	Single
	Double
	X87
	Quad
	PPCDoubleDouble
)

// Bits returns the size of the encoding.
func (f Format) Bits() int { return [...]int{16, 16, 32, 64, 80, 128, 128}[f] }

// Precision returns the number of significant bits, the leading one included.
func (f Format) Precision() int { return [...]int{11, 8, 24, 53, 64, 113, 106}[f] }

// MaxExponent returns the exponent of the largest finite power of two.
func (f Format) MaxExponent() int { return [...]int{15, 127, 127, 1023, 16383, 16383, 1023}[f] }

// MinExponent returns the exponent of the smallest normal number.
func (f Format) MinExponent() int {
	if f == PPCDoubleDouble {
		return Double.MinExponent() + Double.Precision() // the second double must be normal too
	}
	return 1 - f.MaxExponent()
}

// IsIEEE reports whether IEEE 754 defines the format's arithmetic. It does not
// for PPCDoubleDouble, a sum of two doubles: results in that format are close to
// what a machine computes but not the same, so they must not replace its work.
func (f Format) IsIEEE() bool { return f != PPCDoubleDouble }

// significandBits is the size of the field below the exponent. Only X87 stores the leading one.
func (f Format) significandBits() int {
	if f == X87 {
		return f.Precision()
	}
	return f.Precision() - 1
}

// specialExponent is the exponent field of infinities and NaNs.
func (f Format) specialExponent() int { return 2*f.MaxExponent() + 1 }

func (f Format) quietBit() int { return f.Precision() - 2 }

// Float is an immutable floating-point value. == compares encodings, so it tells
// -0 from +0 and finds a NaN equal to itself; [Float.Compare] compares numbers.
type Float struct {
	format Format
	bits   apint.Int
}

// FromBits returns the value that bits encode.
func FromBits(f Format, bits apint.Int) Float { return Float{f, bits.ZExt(f.Bits())} }

// FromFloat64 returns v, rounded to the format as by [Float.Convert].
func FromFloat64(f Format, v float64) Float {
	x, _ := Float{Double, apint.New(64, math.Float64bits(v))}.Convert(f)
	return x
}

// Zero returns +0 or -0.
func Zero(f Format, negative bool) Float { return Float{f, apint.Zero(f.Bits())}.withSign(negative) }

// Inf returns an infinity.
func Inf(f Format, negative bool) Float {
	if f == PPCDoubleDouble {
		return pair(Inf(Double, negative), Zero(Double, false))
	}
	return encode(f, negative, f.specialExponent(), apint.OneBit(f.Bits(), f.Precision()-1))
}

// NaN returns the positive quiet NaN without a payload.
func NaN(f Format) Float { return FromFloat64(f, math.Float64frombits(0x7FF8<<48)) }

// Largest returns the finite value of the greatest magnitude.
func Largest(f Format, negative bool) Float {
	x, _ := exact{negative, apint.AllOnes(f.Precision()).Big(), f.MaxExponent() - f.Precision() + 1}.round(f)
	return x
}

// SmallestNormal returns the normal value of the least magnitude.
func SmallestNormal(f Format, negative bool) Float {
	return FromFloat64(f, 1).Scale(f.MinExponent()).withSign(negative)
}

// encode packs the fields of an IEEE format. The significand includes its leading bit.
func encode(f Format, negative bool, exponent int, significand apint.Int) Float {
	field := apint.New(f.Bits()-f.significandBits(), uint64(exponent))
	return Float{f, field.Concat(significand.Trunc(f.significandBits()))}.withSign(negative)
}

func pair(head, tail Float) Float { return Float{PPCDoubleDouble, tail.bits.Concat(head.bits)} }

// head returns the part of x that decides its sign and class.
func (x Float) head() Float {
	if x.format == PPCDoubleDouble {
		return FromBits(Double, x.bits)
	}
	return x
}

// tail returns the lesser double of a PPCDoubleDouble.
func (x Float) tail() Float { return FromBits(Double, x.bits.LShr(64)) }

func (x Float) exponentField() int {
	return int(x.bits.LShr(x.format.significandBits()).Uint64()) & x.format.specialExponent()
}

func (x Float) fraction() apint.Int { return x.bits.Trunc(x.format.Precision() - 1) }

// Format returns the format of x.
func (x Float) Format() Format { return x.format }

// Bits returns the encoding of x.
func (x Float) Bits() apint.Int { return x.bits }

// Float64 returns x, rounded to a double as by [Float.Convert].
func (x Float) Float64() float64 {
	double, _ := x.Convert(Double)
	return math.Float64frombits(double.bits.Uint64())
}

// Class is a set of kinds of value, numbered as in llvm.is.fpclass and nofpclass.
type Class uint16

// The ten classes.
const (
	SignalingNaN Class = 1 << iota
	QuietNaN
	NegInf
	NegNormal
	NegSubnormal
	NegZero
	PosZero
	PosSubnormal
	PosNormal
	PosInf
)

// Unions of classes.
const (
	AnyNaN       = SignalingNaN | QuietNaN
	AnyInf       = NegInf | PosInf
	AnyNormal    = NegNormal | PosNormal
	AnySubnormal = NegSubnormal | PosSubnormal
	AnyZero      = NegZero | PosZero
	AnyNegative  = NegInf | NegNormal | NegSubnormal | NegZero
	AnyPositive  = PosInf | PosNormal | PosSubnormal | PosZero
	AnyFinite    = AnyNormal | AnySubnormal | AnyZero
	AnyClass     = AnyNaN | AnyInf | AnyFinite
)

// Class returns the one class that x is in.
func (x Float) Class() Class {
	x = x.head()
	exponent := x.exponentField()
	special := exponent == x.format.specialExponent()
	// The x87 rejects an encoding whose stored leading bit contradicts its exponent.
	malformed := x.format == X87 && exponent != 0 && !x.bits.Bit(63)
	class := AnyNormal
	switch {
	case malformed || special && !x.fraction().IsZero():
		if x.bits.Bit(x.format.quietBit()) {
			return QuietNaN
		}
		return SignalingNaN
	case special:
		class = AnyInf
	case exponent == 0 && x.bits.Trunc(x.format.significandBits()).IsZero():
		class = AnyZero
	case exponent == 0:
		class = AnySubnormal
	}
	if x.IsNegative() {
		return class & AnyNegative
	}
	return class & AnyPositive
}

// IsNegative reports whether the sign bit is set, as it may be for a zero or a NaN.
func (x Float) IsNegative() bool { return x.head().bits.IsNegative() }

// IsZero reports whether x is +0 or -0.
func (x Float) IsZero() bool { return x.Class()&AnyZero != 0 }

// IsNaN reports whether x is not a number.
func (x Float) IsNaN() bool { return x.Class()&AnyNaN != 0 }

// IsSignaling reports whether x is a signaling NaN.
func (x Float) IsSignaling() bool { return x.Class() == SignalingNaN }

// IsInf reports whether x is an infinity.
func (x Float) IsInf() bool { return x.Class()&AnyInf != 0 }

// IsFinite reports whether x is neither an infinity nor a NaN.
func (x Float) IsFinite() bool { return x.Class()&AnyFinite != 0 }

// IsNormal reports whether x is finite, and neither zero nor subnormal.
func (x Float) IsNormal() bool { return x.Class()&AnyNormal != 0 }

// IsSubnormal reports whether x lies between zero and the smallest normal magnitude.
func (x Float) IsSubnormal() bool { return x.Class()&AnySubnormal != 0 }

// IsInteger reports whether x is a whole number.
func (x Float) IsInteger() bool { return x.IsFinite() && x.Round(TowardZero).Compare(x) == Equal }

// Is reports whether x is exactly v, the sign of a zero included.
func (x Float) Is(v float64) bool {
	y, isExact := FromFloat64(Double, v).Convert(x.format)
	return isExact && x == y
}

// Neg flips the sign of x, even of a NaN.
func (x Float) Neg() Float {
	if x.format == PPCDoubleDouble {
		return pair(x.head().Neg(), x.tail().Neg())
	}
	return Float{x.format, x.bits.Xor(apint.SignedMin(x.format.Bits()))}
}

func (x Float) withSign(negative bool) Float {
	switch {
	case x.IsNegative() == negative:
		return x
	case x.format == PPCDoubleDouble && x.tail().IsZero():
		return pair(x.head().Neg(), x.tail())
	}
	return x.Neg()
}

// Abs clears the sign of x.
func (x Float) Abs() Float { return x.withSign(false) }

// CopySign returns x with the sign of y.
func (x Float) CopySign(y Float) Float { return x.withSign(y.IsNegative()) }

// Quiet turns a signaling NaN into a quiet one, and returns any other value as it is.
func (x Float) Quiet() Float {
	if x.IsSignaling() {
		x.bits = x.bits.SetBit(x.head().format.quietBit())
	}
	return x
}
