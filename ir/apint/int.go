// Package apint provides integers of any width, as LLVM IR has them, and two
// ways to describe a set of them: a [Range] and [Known] bits.
//
// An [Int] has no sign of its own. Where the sign matters, the operation says
// how it reads the bits: UDiv and SDiv, ULT and SLT. Both operands of a binary
// operation must have the same width.
package apint

import (
	"math"
	"math/big"
	"strconv"
)

// Int is an immutable string of bits. Equal values compare equal with ==, so an
// Int may be a map key. Up to 64 bits, no operation allocates.
type Int struct {
	width int
	low   uint64 // bits 0 to 63; those past the width are zero
	high  string // the bits above, big-endian, without leading zero bytes
}

// lowMask has the n low bits set; all 64 if n is larger.
func lowMask(n int) uint64 { return 1<<uint(n) - 1 }

// New returns v, truncated or zero-extended to width bits.
func New(width int, v uint64) Int { return Int{width: width, low: v & lowMask(width)} }

// NewSigned returns v, truncated or sign-extended to width bits.
func NewSigned(width int, v int64) Int {
	if width <= 64 || v >= 0 {
		return New(width, uint64(v))
	}
	return FromBig(width, big.NewInt(v))
}

// FromBool returns 1 or 0, one bit wide.
func FromBool(b bool) Int {
	if b {
		return One(1)
	}
	return Zero(1)
}

// FromBig returns the low width bits of v in two's complement.
func FromBig(width int, v *big.Int) Int {
	if v.Sign() < 0 || v.BitLen() > width {
		mask := powerOfTwo(width)
		v = mask.And(v, mask.Sub(mask, big.NewInt(1)))
	}
	if v.IsUint64() {
		return Int{width: width, low: v.Uint64()}
	}
	bytes := v.Bytes()
	split := len(bytes) - 8
	x := Int{width: width, high: string(bytes[:split])}
	for _, b := range bytes[split:] {
		x.low = x.low<<8 | uint64(b)
	}
	return x
}

func powerOfTwo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

// Zero returns 0.
func Zero(width int) Int { return Int{width: width} }

// One returns 1.
func One(width int) Int { return New(width, 1) }

// AllOnes returns -1, which is also the largest unsigned value.
func AllOnes(width int) Int { return NewSigned(width, -1) }

// SignedMin returns the most negative value: only the sign bit is set.
func SignedMin(width int) Int { return OneBit(width, width-1) }

// SignedMax returns the largest signed value: all bits but the sign are set.
func SignedMax(width int) Int { return LowBits(width, width-1) }

// Width returns the number of bits.
func (x Int) Width() int { return x.width }

// Uint64 returns the low 64 bits, zero-extended.
func (x Int) Uint64() uint64 { return x.low }

// Int64 returns the low 64 bits, sign-extended.
func (x Int) Int64() int64 {
	spare := uint(max(64-x.width, 0))
	return int64(x.low<<spare) >> spare
}

// IsUint64 reports whether the unsigned value fits a uint64.
func (x Int) IsUint64() bool { return x.high == "" }

// IsInt64 reports whether the signed value fits an int64.
func (x Int) IsInt64() bool { return x.width <= 64 || x.SignificantBits() <= 64 }

// Limit returns the unsigned value, or limit if that is smaller. It turns a
// shift amount or an index into an int safely.
func (x Int) Limit(limit int) int {
	if x.IsUint64() && x.low < uint64(limit) {
		return int(x.low)
	}
	return limit
}

// Big returns the unsigned value as a new big.Int.
func (x Int) Big() *big.Int {
	low := new(big.Int).SetUint64(x.low)
	if x.high == "" {
		return low
	}
	v := new(big.Int).SetBytes([]byte(x.high))
	return v.Or(v.Lsh(v, 64), low)
}

// SignedBig returns the signed value as a new big.Int.
func (x Int) SignedBig() *big.Int {
	if x.width <= 64 {
		return big.NewInt(x.Int64())
	}
	v := x.Big()
	if x.IsNegative() {
		v.Sub(v, powerOfTwo(x.width))
	}
	return v
}

// IsZero reports whether x is 0.
func (x Int) IsZero() bool { return x.low == 0 && x.high == "" }

// IsOne reports whether x is 1.
func (x Int) IsOne() bool { return x.low == 1 && x.high == "" }

// IsAllOnes reports whether x is -1.
func (x Int) IsAllOnes() bool {
	if x.width <= 64 {
		return x.low == lowMask(x.width)
	}
	return x.low == math.MaxUint64 && x.PopCount() == x.width
}

// IsNegative reports whether the sign bit is set.
func (x Int) IsNegative() bool { return x.Bit(x.width - 1) }

// IsPositive reports whether the signed value is greater than zero.
func (x Int) IsPositive() bool { return !x.IsNegative() && !x.IsZero() }

// IsSignedMin reports whether only the sign bit is set.
func (x Int) IsSignedMin() bool { return x.IsNegative() && x.PopCount() == 1 }

// IsSignedMax reports whether all bits but the sign are set.
func (x Int) IsSignedMax() bool { return !x.IsNegative() && x.PopCount() == x.width-1 }

// Eq reports whether x and y have the same width and bits.
func (x Int) Eq(y Int) bool { return x == y }

// ZExt widens x with zeros. Given a smaller width, it truncates.
func (x Int) ZExt(width int) Int {
	switch {
	case width >= x.width:
		x.width = width
		return x
	case width <= 64 || x.high == "":
		return New(width, x.low)
	}
	return FromBig(width, x.Big())
}

// SExt widens x with copies of its sign bit. Given a smaller width, it truncates.
func (x Int) SExt(width int) Int {
	switch {
	case width <= x.width || !x.IsNegative():
		return x.ZExt(width)
	case x.width <= 64:
		return NewSigned(width, x.Int64())
	}
	return FromBig(width, x.SignedBig())
}

// Trunc keeps the low width bits.
func (x Int) Trunc(width int) Int { return x.ZExt(width) }

// String returns the signed value in decimal.
func (x Int) String() string { return string(x.AppendSigned(nil)) }

// AppendSigned appends the signed value in decimal.
func (x Int) AppendSigned(dst []byte) []byte {
	if x.IsInt64() {
		return strconv.AppendInt(dst, x.Int64(), 10)
	}
	return x.SignedBig().Append(dst, 10)
}

// AppendUnsigned appends the unsigned value in decimal.
func (x Int) AppendUnsigned(dst []byte) []byte {
	if x.IsUint64() {
		return strconv.AppendUint(dst, x.low, 10)
	}
	return x.Big().Append(dst, 10)
}
