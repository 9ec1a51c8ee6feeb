// Bitwise logic, shifts, masks and bit counts. Bit 0 is the least significant.

package apint

import (
	"math/big"
	"math/bits"
	"slices"
)

// OneBit returns the value with only bit n set.
func OneBit(width, n int) Int {
	if width <= 64 {
		return narrow(width, 1<<uint(n))
	}
	return One(width).Shl(n)
}

// LowBits returns the value with the n low bits set.
func LowBits(width, n int) Int {
	if n <= 64 {
		return New(width, lowMask(n))
	}
	return AllOnes(n).ZExt(width)
}

// HighBits returns the value with the n high bits set.
func HighBits(width, n int) Int {
	if width <= 64 {
		return narrow(width, ^lowMask(max(width-n, 0)))
	}
	return LowBits(width, max(width-n, 0)).Not()
}

// BitsBetween returns the value with bits from up to, but not including, to set.
func BitsBetween(width, from, to int) Int { return LowBits(width, to).AndNot(LowBits(width, from)) }

// And returns x & y.
func (x Int) And(y Int) Int {
	if x.rest == y.rest || x.high() == "" {
		return Int{x.low & y.low, x.rest}
	}
	return viaBig((*big.Int).And, x, y)
}

// AndNot returns the bits of x that y lacks.
func (x Int) AndNot(y Int) Int {
	if x.high() == "" || y.high() == "" {
		return Int{x.low &^ y.low, x.rest}
	}
	return viaBig((*big.Int).AndNot, x, y)
}

// Or returns x | y.
func (x Int) Or(y Int) Int {
	if x.rest == y.rest || y.high() == "" {
		return Int{x.low | y.low, x.rest}
	}
	return viaBig((*big.Int).Or, x, y)
}

// Xor returns x ^ y.
func (x Int) Xor(y Int) Int {
	switch {
	case y.high() == "":
		return Int{x.low ^ y.low, x.rest}
	case x.rest == y.rest:
		return New(x.Width(), x.low^y.low)
	}
	return viaBig((*big.Int).Xor, x, y)
}

// Not returns x with every bit flipped.
func (x Int) Not() Int {
	if x.Width() <= 64 {
		return x.withLow(^x.low)
	}
	return AllOnes(x.Width()).Xor(x)
}

// Intersects reports whether some bit is set in both x and y.
func (x Int) Intersects(y Int) bool {
	return x.low&y.low != 0 || x.high() != "" && !x.And(y).IsZero()
}

// IsSubsetOf reports whether every bit set in x is set in y.
func (x Int) IsSubsetOf(y Int) bool { return x.AndNot(y).IsZero() }

// Shl shifts left. Shifting by the width or more gives 0.
func (x Int) Shl(n int) Int {
	if x.Width() <= 64 {
		return x.withLow(x.low << uint(n))
	}
	v := x.Big()
	return FromBig(x.Width(), v.Lsh(v, min(uint(n), uint(x.Width()))))
}

// LShr shifts right, filling with zeros. Shifting by the width or more gives 0.
func (x Int) LShr(n int) Int {
	if x.high() == "" {
		return Int{x.low >> uint(n), x.rest}
	}
	v := x.Big()
	return FromBig(x.Width(), v.Rsh(v, uint(n)))
}

// AShr shifts right, filling with the sign. Shifting by the width or more gives 0 or -1.
func (x Int) AShr(n int) Int {
	if x.Width() <= 64 {
		return NewSigned(x.Width(), x.Int64()>>uint(n))
	}
	v := x.SignedBig()
	return FromBig(x.Width(), v.Rsh(v, uint(n)))
}

// RotL rotates left by n modulo the width.
func (x Int) RotL(n int) Int {
	n = (n%x.Width() + x.Width()) % x.Width()
	return x.Shl(n).Or(x.LShr(x.Width() - n))
}

// RotR rotates right by n modulo the width.
func (x Int) RotR(n int) Int { return x.RotL(-n) }

// Bit reports whether bit n is set. Bits outside the width are clear.
func (x Int) Bit(n int) bool {
	if n < 64 {
		return x.low>>uint(n)&1 != 0
	}
	index := len(x.high()) - 1 - (n-64)/8
	return index >= 0 && x.high()[index]>>(n%8)&1 != 0
}

// SetBit returns x with bit n set.
func (x Int) SetBit(n int) Int { return x.Or(OneBit(x.Width(), n)) }

// ClearBit returns x with bit n clear.
func (x Int) ClearBit(n int) Int { return x.AndNot(OneBit(x.Width(), n)) }

// Extract returns the width bits of x that start at bit from.
func (x Int) Extract(width, from int) Int { return x.LShr(from).Trunc(width) }

// Insert returns x with the bits that start at bit from replaced by field.
func (x Int) Insert(field Int, from int) Int {
	return x.AndNot(BitsBetween(x.Width(), from, from+field.Width())).Or(field.ZExt(x.Width()).Shl(from))
}

// Concat returns the bits of x followed by those of low.
func (x Int) Concat(low Int) Int {
	width := x.Width() + low.Width()
	return x.ZExt(width).Shl(low.Width()).Or(low.ZExt(width))
}

// Splat repeats x until it fills width bits.
func (x Int) Splat(width int) Int {
	v := x.ZExt(width)
	for filled := x.Width(); filled < width; filled *= 2 {
		v = v.Or(v.Shl(filled))
	}
	return v
}

// Bytes returns x in as many bytes as its width needs, least significant first.
func (x Int) Bytes() []byte {
	bytes := x.Big().FillBytes(make([]byte, (x.Width()+7)/8))
	slices.Reverse(bytes)
	return bytes
}

// FromBytes reads an integer whose least significant byte comes first.
func FromBytes(width int, bytes []byte) Int {
	bytes = slices.Clone(bytes)
	slices.Reverse(bytes)
	return FromBig(width, new(big.Int).SetBytes(bytes))
}

// ByteSwap reverses the order of the bytes. The width must be a multiple of 8.
func (x Int) ByteSwap() Int {
	if x.Width() <= 64 {
		return x.withLow(bits.ReverseBytes64(x.low) >> (64 - x.Width()))
	}
	return FromBig(x.Width(), new(big.Int).SetBytes(x.Bytes()))
}

// BitReverse reverses the order of the bits.
func (x Int) BitReverse() Int {
	if x.Width() <= 64 {
		return x.withLow(bits.Reverse64(x.low) >> (64 - x.Width()))
	}
	bytes := x.Bytes()
	for i, b := range bytes {
		bytes[i] = bits.Reverse8(b)
	}
	v := new(big.Int).SetBytes(bytes)
	return FromBig(x.Width(), v.Rsh(v, uint(8*len(bytes)-x.Width())))
}

// ActiveBits returns how many bits the unsigned value needs.
func (x Int) ActiveBits() int {
	if x.high() == "" {
		return bits.Len64(x.low)
	}
	return 64 + 8*(len(x.high())-1) + bits.Len8(x.high()[0])
}

// SignificantBits returns how many bits the signed value needs, its sign included.
func (x Int) SignificantBits() int { return x.Width() - x.SignBits() + 1 }

// SignBits returns how many leading bits equal the sign bit, itself included.
func (x Int) SignBits() int {
	if x.IsNegative() {
		return x.LeadingOnes()
	}
	return x.LeadingZeros()
}

// LeadingZeros counts the clear bits above the highest set bit.
func (x Int) LeadingZeros() int { return x.Width() - x.ActiveBits() }

// LeadingOnes counts the set bits above the highest clear bit.
func (x Int) LeadingOnes() int { return x.Not().LeadingZeros() }

// TrailingZeros counts the clear bits below the lowest set bit; all of them for 0.
func (x Int) TrailingZeros() int {
	switch {
	case x.low != 0:
		return bits.TrailingZeros64(x.low)
	case x.high() == "":
		return x.Width()
	}
	return int(x.Big().TrailingZeroBits())
}

// TrailingOnes counts the set bits below the lowest clear bit.
func (x Int) TrailingOnes() int { return x.Not().TrailingZeros() }

// PopCount counts the set bits.
func (x Int) PopCount() int {
	n := bits.OnesCount64(x.low)
	for i := range len(x.high()) {
		n += bits.OnesCount8(x.high()[i])
	}
	return n
}

// Log2 returns the position of the highest set bit, or -1 for 0.
func (x Int) Log2() int { return x.ActiveBits() - 1 }

// IsPowerOf2 reports whether exactly one bit is set.
func (x Int) IsPowerOf2() bool { return x.PopCount() == 1 }

// IsNegatedPowerOf2 reports whether x is some ones followed by any number of zeros.
func (x Int) IsNegatedPowerOf2() bool { return x.IsNegative() && x.IsShiftedMask() }

// IsMask reports whether x is any number of zeros followed by some ones.
func (x Int) IsMask() bool { return !x.IsZero() && x.PopCount() == x.ActiveBits() }

// IsShiftedMask reports whether the set bits are one unbroken, non-empty run.
func (x Int) IsShiftedMask() bool {
	return !x.IsZero() && x.PopCount() == x.ActiveBits()-x.TrailingZeros()
}
