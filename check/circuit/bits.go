package circuit

// Operations that move, combine and count bits.

import (
	"math/bits"
	"slices"

	"github.com/optplay/optplay/ir/apint"
)

// Not inverts each bit.
func (w Word) Not() Word { return wordOf(len(w), func(i int) Bit { return w[i].Not() }) }

// ZExt gives a word another width: it drops high bits, or adds zeros.
func (w Word) ZExt(width int) Word { return w.window(0, width, False) }

// SExt is ZExt, but adds copies of the sign.
func (w Word) SExt(width int) Word { return w.window(0, width, w.Sign()) }

// window reads bits from a position on. Those below the word are zero, and those above it are fill.
func (w Word) window(from, width int, fill Bit) Word {
	return wordOf(width, func(i int) Bit {
		switch {
		case from+i < 0:
			return False
		case from+i >= len(w):
			return fill
		}
		return w[from+i]
	})
}

// Reversed puts the groups of so many bits in the opposite order.
func (w Word) Reversed(group int) Word {
	return wordOf(len(w), func(i int) Bit { return w[len(w)-group-i/group*group+i%group] })
}

// BitAnd is x & y.
func (c *Circuit) BitAnd(x, y Word) Word {
	return wordOf(len(x), func(i int) Bit { return c.And(x[i], y[i]) })
}

// BitOr is x | y.
func (c *Circuit) BitOr(x, y Word) Word { return c.BitAnd(x.Not(), y.Not()).Not() }

// BitXor is x ^ y.
func (c *Circuit) BitXor(x, y Word) Word {
	return wordOf(len(x), func(i int) Bit { return c.Xor(x[i], y[i]) })
}

// IsZero is true if no bit is set.
func (c *Circuit) IsZero(x Word) Bit { return c.Or(x...).Not() }

// Equal is x == y.
func (c *Circuit) Equal(x, y Word) Bit { return c.IsZero(c.BitXor(x, y)) }

// Shl is x << n, which is zero if n is the width or more.
func (c *Circuit) Shl(x, n Word) Word {
	left := func(x Word) Word { return c.shift(x, n, -1, False) }
	powerOfTwo := left(Number(len(x), 1))
	return c.shared(c.sumOf(x).times(c.sumOf(powerOfTwo)), func() Word { return left(x) })
}

// LShr is x >> n, with zeros coming in.
func (c *Circuit) LShr(x, n Word) Word { return c.shift(x, n, 1, False) }

// AShr is x >> n, with the sign coming in.
func (c *Circuit) AShr(x, n Word) Word { return c.shift(x, n, 1, x.Sign()) }

// shift is a barrel shifter: each bit of n moves the word by a power of two, or leaves it.
func (c *Circuit) shift(x, n Word, direction int, fill Bit) Word {
	stages := min(len(n), bits.Len(uint(len(x)-1)))
	for i, moves := range n[:stages] {
		x = c.Select(moves, x.window(direction<<i, len(x), fill), x)
	}
	return c.Select(c.IsZero(n[stages:]), x, slices.Repeat(Word{fill}, len(x)))
}

// PopCount is the number of bits that are set.
func (c *Circuit) PopCount(x Word) Word {
	count := Word{False}
	for i, b := range x {
		width := bits.Len(uint(i + 1))
		count, _ = c.adder(count.ZExt(width), Number(width, 0), b)
	}
	return count.ZExt(len(x))
}

// TrailingZeros is the position of the lowest bit that is set, or else the width.
func (c *Circuit) TrailingZeros(x Word) Word {
	width := bits.Len(uint(len(x)))
	count := Number(width, len(x))
	for i, b := range slices.Backward(x) {
		count = c.Select(b, Number(width, i), count)
	}
	return count.ZExt(len(x))
}

// Compare is true if a predicate holds.
func (c *Circuit) Compare(p apint.Pred, x, y Word) Bit {
	if p.IsSigned() {
		x, y = signFlipped(x), signFlipped(y)
	}
	// A predicate is known by its answers for less and for greater.
	zero, one := apint.Zero(2), apint.One(2)
	ifLess, ifEqual, ifGreater := p.Holds(zero, one), p.Holds(zero, zero), p.Holds(one, zero)
	switch {
	case ifLess == ifGreater:
		return c.Xor(c.Equal(x, y), Bool(ifLess))
	case ifLess == ifEqual:
		return c.Xor(c.Below(y, x), Bool(ifLess))
	}
	return c.Xor(c.Below(x, y), Bool(ifGreater))
}

// signFlipped turns the signed order into the unsigned one.
func signFlipped(x Word) Word { return append(slices.Clone(x[:len(x)-1]), x.Sign().Not()) }

// Below is x < y, unsigned.
func (c *Circuit) Below(x, y Word) Bit {
	below := False
	for i := range x {
		below = c.If(c.Xor(x[i], y[i]), y[i], below)
	}
	return below
}

// InRange is true if a range holds x.
func (c *Circuit) InRange(x Word, r apint.Range) Bit {
	if r.IsFull() || r.IsEmpty() {
		return Bool(r.IsFull())
	}
	fromLower, belowUpper := c.Below(x, Constant(r.Lower())).Not(), c.Below(x, Constant(r.Upper()))
	if wraps := r.Upper().ULT(r.Lower()); wraps {
		return c.Or(fromLower, belowUpper)
	}
	return c.And(fromLower, belowUpper)
}
