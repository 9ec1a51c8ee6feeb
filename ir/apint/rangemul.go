// The product of two ranges whose bounds fit in words.

package apint

import (
	"cmp"
	"math/bits"
)

// product is a number of 128 bits in two words.
type product struct{ high, low uint64 }

func unsignedProduct(x, y Int) product {
	high, low := bits.Mul64(x.low, y.low)
	return product{high, low}
}

func signedProduct(x, y Int) product {
	a, b := x.Int64(), y.Int64()
	high, low := bits.Mul64(uint64(a), uint64(b))
	return product{high - uint64(a>>63&b) - uint64(b>>63&a), low}
}

func (p product) signedCmp(q product) int {
	return cmp.Or(cmp.Compare(int64(p.high), int64(q.high)), cmp.Compare(p.low, q.low))
}

// lowBitsBetween holds the low bits of the numbers from one to another.
func lowBitsBetween(first, last product, width int) Range {
	span, borrow := bits.Sub64(last.low, first.low, 0)
	if last.high-first.high-borrow != 0 || span >= lowMask(width) {
		return FullRange(width)
	}
	return Between(narrow(width, first.low), narrow(width, last.low))
}

// mulNarrow is mulWide without the big numbers that twice 64 bits would need.
func (r Range) mulNarrow(s Range) Range {
	unsigned := lowBitsBetween(unsignedProduct(r.UMin(), s.UMin()), unsignedProduct(r.UMax(), s.UMax()), r.Width())
	x0, x1, y0, y1 := r.SMin(), r.SMax(), s.SMin(), s.SMax()
	corners := []product{signedProduct(x0, y0), signedProduct(x0, y1), signedProduct(x1, y0), signedProduct(x1, y1)}
	least, most := corners[0], corners[0]
	for _, corner := range corners[1:] {
		if corner.signedCmp(least) < 0 {
			least = corner
		} else if corner.signedCmp(most) > 0 {
			most = corner
		}
	}
	return PreferSmallest.choose(unsigned, lowBitsBetween(least, most, r.Width()))
}
