package circuit

// Each result of +, -, * and << is also kept as a polynomial in the words that are not such results. Polynomials
// have one form, so x*y + x and x*(y + 1) meet in a table, and get the same wires.

import (
	"maps"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir/apint"
)

// A polynomial maps each product to its coefficient, which is not zero. A product is a string with a rune for each
// factor, in order; the constant term has none. A nil polynomial is one that grew too large to keep.
type polynomial map[string]apint.Int

const mostTerms, mostFactors = 32, 8

type sums struct {
	ofWord  map[string]polynomial
	words   map[string]Word // by the polynomial's key
	factors []Word          // by rune
}

func newSums() sums { return sums{ofWord: map[string]polynomial{}, words: map[string]Word{}} }

// mostRunes keeps to the runes that a string can hold.
const mostRunes = 0xD800

func (c *Circuit) sumOf(w Word) polynomial {
	if n, isConstant := w.AsConstant(); isConstant {
		return polynomial{}.with("", n)
	}
	if p, ok := c.sums.ofWord[w.key()]; ok {
		return p
	}
	if inverse, ok := c.sums.ofWord[w.Not().key()]; ok {
		return inverse.negated().plus(polynomial{"": apint.AllOnes(len(w))}) // ~x = -x - 1
	}
	if len(c.sums.factors) == mostRunes {
		return nil
	}
	p := polynomial{string(rune(len(c.sums.factors))): apint.One(len(w))}
	c.sums.factors = append(c.sums.factors, w)
	c.remember(p, w)
	return p
}

// shared gives the word of a polynomial, and builds it only if there is none.
func (c *Circuit) shared(p polynomial, build func() Word) Word {
	if w, ok := c.sums.words[p.key()]; ok {
		return w
	}
	w := build()
	if len(p) <= 1 && p != nil {
		w = c.plainest(p, w)
	}
	c.remember(p, w)
	return w
}

// plainest gives wires without gates for a constant, and for a factor times a power of two.
func (c *Circuit) plainest(p polynomial, built Word) Word {
	for product, coefficient := range p {
		switch factors := []rune(product); {
		case len(factors) == 0:
			return Constant(coefficient)
		case len(factors) == 1 && coefficient.IsPowerOf2():
			return c.sums.factors[factors[0]].window(-coefficient.Log2(), len(built), False)
		}
		return built
	}
	return Number(len(built), 0)
}

func (c *Circuit) remember(p polynomial, w Word) {
	_, isConstant := w.AsConstant()
	if isConstant || !p.hasFactor() {
		return
	}
	if _, ok := c.sums.ofWord[w.key()]; !ok {
		c.sums.ofWord[w.key()] = p
	}
	if _, ok := c.sums.words[p.key()]; !ok {
		c.sums.words[p.key()] = w
	}
}

func (c *Circuit) noteRemainder(remainder, x, y, quotient Word) {
	c.remember(c.sumOf(x).plus(c.sumOf(quotient).times(c.sumOf(y)).negated()), remainder)
}

func (p polynomial) hasFactor() bool {
	_, hasConstant := p[""]
	return len(p) > 1 || (len(p) == 1 && !hasConstant)
}

// with adds a term in place.
func (p polynomial) with(product string, coefficient apint.Int) polynomial {
	if earlier, ok := p[product]; ok {
		coefficient = coefficient.Add(earlier)
	}
	if p[product] = coefficient; coefficient.IsZero() {
		delete(p, product)
	}
	return p
}

func (p polynomial) negated() polynomial {
	negated := maps.Clone(p)
	for product, coefficient := range p {
		negated[product] = coefficient.Neg()
	}
	return negated
}

func (p polynomial) plus(q polynomial) polynomial {
	if p == nil || q == nil || len(p)+len(q) > mostTerms {
		return nil
	}
	sum := maps.Clone(p)
	for product, coefficient := range q {
		sum.with(product, coefficient)
	}
	return sum
}

func (p polynomial) times(q polynomial) polynomial {
	if p == nil || q == nil || len(p)*len(q) > mostTerms {
		return nil
	}
	result := polynomial{}
	for left, a := range p {
		for right, b := range q {
			factors := []rune(left + right)
			if len(factors) > mostFactors {
				return nil
			}
			slices.Sort(factors)
			result.with(string(factors), a.Mul(b))
		}
	}
	return result
}

// key is the same for equal polynomials. One that has a factor says its width through that.
func (p polynomial) key() string {
	var key strings.Builder
	for _, product := range slices.Sorted(maps.Keys(p)) {
		key.WriteRune(rune(len(product)))
		key.WriteString(product + p[product].String() + ";")
	}
	return key.String()
}
