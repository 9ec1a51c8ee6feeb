package dataflow

import "math/big"

// Fact is an index in [Problem.Facts].
type Fact = int

// Set is a set of facts. It never changes, and its zero value is empty.
type Set struct{ bits big.Int }

func setOf(facts []Fact) (s Set) {
	for _, fact := range facts {
		s.bits.SetBit(&s.bits, fact, 1)
	}
	return s
}

// setBelow has the facts from 0 to n-1.
func setBelow(n int) (s Set) {
	one := big.NewInt(1)
	s.bits.Sub(s.bits.Lsh(one, uint(n)), one)
	return s
}

// Has reports whether a fact is in the set.
func (s Set) Has(fact Fact) bool { return s.bits.Bit(fact) == 1 }

func (s Set) equals(t Set) bool { return s.bits.Cmp(&t.bits) == 0 }

func (s Set) union(t Set) (result Set) {
	result.bits.Or(&s.bits, &t.bits)
	return result
}

func (s Set) intersection(t Set) (result Set) {
	result.bits.And(&s.bits, &t.bits)
	return result
}

func (s Set) minus(t Set) (result Set) {
	result.bits.AndNot(&s.bits, &t.bits)
	return result
}
