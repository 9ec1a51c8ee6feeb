package scev

// The recurrence {a,+,b,+,c,+,…} is a polynomial in the iteration n: a + b·C(n,1) + c·C(n,2) + …, where C is the
// binomial coefficient. That gives its value after any number of iterations, and the product of two of them.

import (
	"math/bits"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// maxDegree bounds the polynomials, whose formulas grow with its square.
const maxDegree = 7

// AtIteration is a recurrence's value after the backedge has been taken n times, or nil if its degree is too high.
func (s *Evolution) AtIteration(rec, n *Expr) *Expr {
	if len(rec.ops)-1 > maxDegree {
		return nil
	}
	terms := []*Expr{rec.ops[0]}
	for k := 1; k < len(rec.ops); k++ {
		terms = append(terms, s.Mul(rec.ops[k], s.choose(n, k, intType(rec.typ))))
	}
	return s.Add(terms...)
}

// choose is n·(n-1)·…·(n-k+1) / k!, in a type that wraps. Dividing by an odd number is multiplying by its inverse.
// Halving has no inverse, so the product is made with one more bit for each two in k!.
func (s *Evolution) choose(n *Expr, k int, t *ir.Type) *Expr {
	if k == 1 {
		return s.Resize(ZExt, n, t)
	}
	twos := bits.TrailingZeros64(uint64(factorial(k)))
	wide := s.module.Int(t.Bits() + twos)
	product := s.Resize(ZExt, n, wide)
	for i := 1; i < k; i++ {
		product = s.Mul(product, s.Resize(ZExt, s.Plus(n, int64(-i)), wide))
	}
	halved := s.Trunc(s.UDiv(product, s.Const(wide, 1<<twos)), t)
	return s.Mul(s.Number(apint.NewSigned(t.Bits(), factorial(k)>>twos).Inverse()), halved)
}

func factorial(k int) int64 {
	product := int64(1)
	for i := 2; i <= k; i++ {
		product *= int64(i)
	}
	return product
}

// productOfRecurrences multiplies two of one loop. C(n,i)·C(n,j) counts the ways to pick two sets, so it is a sum
// over the size k of their union: C(n,k) times the ways to make that from two sets of those sizes.
func (s *Evolution) productOfRecurrences(a, b *Expr) *Expr {
	terms := make([][]*Expr, len(a.ops)+len(b.ops)-1)
	for i, x := range a.ops {
		for j, y := range b.ops {
			for k := max(i, j); k <= i+j; k++ {
				ways := factorial(k) / (factorial(k-i) * factorial(k-j) * factorial(i+j-k))
				terms[k] = append(terms[k], s.Mul(s.Const(a.typ, ways), x, y))
			}
		}
	}
	ops := make([]*Expr, len(terms))
	for k := range ops {
		ops[k] = s.Add(terms[k]...)
	}
	return s.Recurrence(a.loop, 0, ops...)
}
