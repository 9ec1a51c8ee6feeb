package circuit

// Arithmetic as it is done on paper, modulo two to the width.

import (
	"slices"

	"github.com/optplay/optplay/ir/apint"
)

// adder is a ripple-carry adder.
func (c *Circuit) adder(x, y Word, carry Bit) (sum Word, carryOut Bit) {
	sum = make(Word, len(x))
	for i := range x {
		differ := c.Xor(x[i], y[i])
		sum[i] = c.Xor(differ, carry)
		carry = c.Or(c.And(x[i], y[i]), c.And(differ, carry))
	}
	return sum, carry
}

func (c *Circuit) plus(x, y Word) Word {
	sum, _ := c.adder(x, y, False)
	return sum
}

func (c *Circuit) minus(x, y Word) Word {
	difference, _ := c.adder(x, y.Not(), True)
	return difference
}

// Add is x + y.
func (c *Circuit) Add(x, y Word) Word {
	return c.shared(c.sumOf(x).plus(c.sumOf(y)), func() Word { return c.plus(x, y) })
}

// Sub is x - y.
func (c *Circuit) Sub(x, y Word) Word {
	return c.shared(c.sumOf(x).plus(c.sumOf(y).negated()), func() Word { return c.minus(x, y) })
}

// Neg is -x.
func (c *Circuit) Neg(x Word) Word { return c.Sub(Number(len(x), 0), x) }

// Abs is -x if x is negative, and else x.
func (c *Circuit) Abs(x Word) Word { return c.Select(x.Sign(), c.Neg(x), x) }

// Mul is x * y.
func (c *Circuit) Mul(x, y Word) Word {
	if slices.Compare(x, y) < 0 {
		x, y = y, x
	}
	return c.shared(c.sumOf(x).times(c.sumOf(y)), func() Word {
		if n, isConstant := y.AsConstant(); isConstant {
			return c.timesConstant(x, n)
		}
		if n, isConstant := x.AsConstant(); isConstant {
			return c.timesConstant(y, n)
		}
		product := c.markCostly(func() Word { return c.longMultiplication(x, y) })
		product = c.orEarlier(c.products, y, x, product)
		product = c.orEarlier(c.products, x, y, product)
		c.products = append(c.products, computed{x, y, product})
		return product
	})
}

func (c *Circuit) longMultiplication(x, y Word) Word {
	zero := Number(len(x), 0)
	product := zero
	for i, b := range y {
		product = c.plus(product, c.Select(b, x.window(-i, len(x), False), zero))
	}
	return product
}

// timesConstant takes a run of ones as one subtraction and one addition, so that -5 costs no more than 5.
func (c *Circuit) timesConstant(x Word, n apint.Int) Word {
	product := Number(len(x), 0)
	for i := range x {
		if !n.Bit(i) {
			continue
		}
		shifted, unit := x.window(-i, len(x), False), apint.OneBit(len(x), i)
		if startsRun := i+1 < len(x) && n.Bit(i+1); startsRun {
			product, n = c.minus(product, shifted), n.Add(unit)
		} else {
			product, n = c.plus(product, shifted), n.Sub(unit)
		}
	}
	return product
}

// Divide gives the unsigned quotient and remainder. If y is zero, the remainder is x.
func (c *Circuit) Divide(x, y Word) (quotient, remainder Word) {
	isSame := func(earlier computed) bool { return slices.Equal(earlier.x, x) && slices.Equal(earlier.y, y) }
	if i := slices.IndexFunc(c.divided, isSame); i >= 0 {
		return c.divided[i].result[:len(x)], c.divided[i].result[len(x):]
	}
	both := c.markCostly(func() Word { return slices.Concat(c.longDivision(x, y)) })
	both = c.orEarlier(c.divided, x, y, both)
	c.divided = append(c.divided, computed{x, y, both})
	quotient, remainder = both[:len(x)], both[len(x):]
	c.noteRemainder(remainder, x, y, quotient)
	return quotient, remainder
}

// DivideSigned rounds toward zero, so the remainder has the sign of x.
func (c *Circuit) DivideSigned(x, y Word) (quotient, remainder Word) {
	quotient, remainder = c.Divide(c.Abs(x), c.Abs(y))
	quotient = c.Select(c.Xor(x.Sign(), y.Sign()), c.Neg(quotient), quotient)
	remainder = c.Select(x.Sign(), c.Neg(remainder), remainder)
	c.noteRemainder(remainder, x, y, quotient)
	return quotient, remainder
}

func (c *Circuit) longDivision(x, y Word) (quotient, remainder Word) {
	if n, isConstant := y.AsConstant(); isConstant && n.IsPowerOf2() {
		return x.window(n.Log2(), len(x), False), x[:n.Log2()].ZExt(len(x))
	}
	// The remainder is below the divisor, so it needs no more bits than that has.
	width := len(y)
	for width > 1 && y[width-1] == False {
		width--
	}
	quotient, remainder = make(Word, len(x)), Number(width, 0)
	for i, next := range slices.Backward(x) {
		partial := append(Word{next}, remainder...)
		reduced, fits := c.adder(partial, y.ZExt(width+1).Not(), True)
		quotient[i], remainder = fits, c.Select(fits, reduced[:width], partial[:width])
		remainder = remainder[:min(width, len(x)-i)].ZExt(width) // nor more than have been brought down
	}
	return quotient, c.Select(c.IsZero(y), x, remainder.ZExt(len(x)))
}

// computed is a product, or a quotient followed by its remainder.
type computed struct{ x, y, result Word }

// markCostly notes the outputs of some gates that a proof had better not go through.
func (c *Circuit) markCostly(build func() Word) Word {
	first := c.gates.Len()
	result := build()
	for _, b := range result {
		if int(b.Var()) >= first {
			c.costly[b.Var()] = true
		}
	}
	return result
}

// lookBack is how many earlier results orEarlier considers.
const lookBack = 4

// orEarlier gives an earlier result wherever its operands equal these. That changes no value, but it lets the solver
// prove two results equal from their operands, without going through the multiplier or the divider.
func (c *Circuit) orEarlier(all []computed, x, y, result Word) Word {
	for _, earlier := range all[max(0, len(all)-lookBack):] {
		if len(earlier.x) == len(x) {
			result = c.Select(c.And(c.Equal(earlier.x, x), c.Equal(earlier.y, y)), earlier.result, result)
		}
	}
	return result
}
