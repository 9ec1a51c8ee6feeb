// Package apint provides integers of any width, as LLVM IR has them, and two
// ways to describe a set of them: a [Range] and [Known] bits.
//
// An [Int] has no sign of its own. Where the sign matters, the operation says
// how it reads the bits: UDiv and SDiv, ULT and SLT. Both operands of a binary
// operation must have the same width.
package apint

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"
	"strconv"
	"unique"
)

// Int is an immutable string of bits. Equal values compare equal with ==, so an
// Int may be a map key. Up to 64 bits, no operation allocates.
type Int struct {
	low uint64 // bits 0 to 63; those past the width are zero
	// All else is interned, so that an Int is two words, and a Range or a Known still fits in registers.
	rest unique.Handle[rest]
}

type rest struct {
	width int
	high  string // bits 64 and up, big-endian, without leading zero bytes
}

// commonRests holds, by width, those without high bits. That of width 0 belongs to the zero Int.
var commonRests = func() (all [131]unique.Handle[rest]) {
	for width := 1; width < len(all); width++ {
		all[width] = unique.Make(rest{width: width})
	}
	return all
}()

func (x Int) high() string {
	if x.rest == (unique.Handle[rest]{}) {
		return ""
	}
	return x.rest.Value().high
}

// withLow returns x with other low bits.
func (x Int) withLow(v uint64) Int { return Int{v & lowMask(x.Width()), x.rest} }

// lowMask has the n low bits set; all 64 if n is larger.
func lowMask(n int) uint64 { return 1<<uint(n) - 1 }

// New returns v, truncated or zero-extended to width bits.
func New(width int, v uint64) Int {
	if width < len(commonRests) {
		return Int{v & lowMask(width), commonRests[width]}
	}
	return Int{v, unique.Make(rest{width: width})}
}

// narrow is New for a width of 64 or less. Unlike New it is inlined.
func narrow(width int, v uint64) Int { return Int{v & lowMask(width), commonRests[width]} }

// NewSigned returns v, truncated or sign-extended to width bits.
func NewSigned(width int, v int64) Int {
	if width <= 64 {
		return narrow(width, uint64(v))
	}
	if v >= 0 {
		return New(width, uint64(v))
	}
	if width < len(negativeRests) {
		return Int{uint64(v), negativeRests[width]}
	}
	return Int{uint64(v), negativeRest(width)}
}

// negativeRests holds negativeRest of the common widths above 64.
var negativeRests = func() (all [len(commonRests)]unique.Handle[rest]) {
	for width := 65; width < len(all); width++ {
		all[width] = negativeRest(width)
	}
	return all
}()

// negativeRest has every bit set from bit 64 up.
func negativeRest(width int) unique.Handle[rest] {
	high := bytes.Repeat([]byte{0xff}, (width-64+7)/8)
	high[0] >>= -width & 7
	return unique.Make(rest{width, string(high)})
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
		return New(width, v.Uint64())
	}
	digits := v.Bytes()
	split := len(digits) - 8
	return Int{binary.BigEndian.Uint64(digits[split:]), unique.Make(rest{width, string(digits[:split])})}
}

func powerOfTwo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

// Zero returns 0.
func Zero(width int) Int { return New(width, 0) }

// One returns 1.
func One(width int) Int { return New(width, 1) }

// AllOnes returns -1, which is also the largest unsigned value.
func AllOnes(width int) Int { return NewSigned(width, -1) }

// SignedMin returns the most negative value: only the sign bit is set.
func SignedMin(width int) Int { return OneBit(width, width-1) }

// SignedMax returns the largest signed value: all bits but the sign are set.
func SignedMax(width int) Int { return LowBits(width, width-1) }

// Width returns the number of bits.
func (x Int) Width() int {
	if x.rest == (unique.Handle[rest]{}) {
		return 0
	}
	return x.rest.Value().width
}

// Uint64 returns the low 64 bits, zero-extended.
func (x Int) Uint64() uint64 { return x.low }

// Int64 returns the low 64 bits, sign-extended.
func (x Int) Int64() int64 {
	spare := uint(max(64-x.Width(), 0))
	return int64(x.low<<spare) >> spare
}

// IsUint64 reports whether the unsigned value fits a uint64.
func (x Int) IsUint64() bool { return x.high() == "" }

// IsInt64 reports whether the signed value fits an int64.
func (x Int) IsInt64() bool { return x.Width() <= 64 || x.SignificantBits() <= 64 }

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
	var few [32]byte
	return new(big.Int).SetBytes(binary.BigEndian.AppendUint64(append(few[:0], x.high()...), x.low))
}

// SignedBig returns the signed value as a new big.Int.
func (x Int) SignedBig() *big.Int {
	if x.Width() <= 64 {
		return big.NewInt(x.Int64())
	}
	v := x.Big()
	if x.IsNegative() {
		v.Sub(v, powerOfTwo(x.Width()))
	}
	return v
}

// isSmall reports whether the signed value of an Int wider than 64 bits is near enough to 0 that sums and
// differences of two such fit an int64.
func (x Int) isSmall() bool {
	if x.low>>62 == 3 {
		return x.Width() < len(negativeRests) && x.rest == negativeRests[x.Width()]
	}
	return x.low>>62 == 0 && x.high() == ""
}

// IsZero reports whether x is 0.
func (x Int) IsZero() bool { return x.low == 0 && x.high() == "" }

// IsOne reports whether x is 1.
func (x Int) IsOne() bool { return x.low == 1 && x.high() == "" }

// IsAllOnes reports whether x is -1.
func (x Int) IsAllOnes() bool {
	if x.Width() <= 64 {
		return x.low == lowMask(x.Width())
	}
	return x.low == math.MaxUint64 && x.PopCount() == x.Width()
}

// IsNegative reports whether the sign bit is set.
func (x Int) IsNegative() bool {
	if width := x.Width(); width <= 64 {
		return x.low>>(uint(width-1)&63) != 0
	}
	return x.Bit(x.Width() - 1)
}

// IsPositive reports whether the signed value is greater than zero.
func (x Int) IsPositive() bool { return !x.IsNegative() && !x.IsZero() }

// IsSignedMin reports whether only the sign bit is set.
func (x Int) IsSignedMin() bool { return x.IsNegative() && x.PopCount() == 1 }

// IsSignedMax reports whether all bits but the sign are set.
func (x Int) IsSignedMax() bool { return !x.IsNegative() && x.PopCount() == x.Width()-1 }

// Eq reports whether x and y have the same width and bits.
func (x Int) Eq(y Int) bool { return x == y }

// ZExt widens x with zeros. Given a smaller width, it truncates.
func (x Int) ZExt(width int) Int {
	switch {
	case width <= 64 || x.high() == "":
		return New(width, x.low)
	case width >= x.Width():
		return Int{x.low, unique.Make(rest{width, x.high()})}
	}
	return FromBig(width, x.Big())
}

// SExt widens x with copies of its sign bit. Given a smaller width, it truncates.
func (x Int) SExt(width int) Int {
	switch {
	case width <= x.Width() || !x.IsNegative():
		return x.ZExt(width)
	case x.Width() <= 64:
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
