package reassociate

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes/edit"
)

// This file shortens the sorted terms of a tree: it folds constants, cancels opposites, and takes
// common factors out of sums and products. A tree that is left with one term equals that term.

func (p *pass) simplify(t *tree) {
	for before := 0; ; {
		if t.foldConstants(); len(t.terms) == 1 || len(t.terms) == before {
			return
		}
		before = len(t.terms)
		switch t.root.Op() {
		case ir.And, ir.Or:
			t.cancelBitwise()
		case ir.Xor:
			t.cancelBitwise()
			p.joinMasks(t)
		case ir.Add, ir.FAdd:
			p.cancelInSum(t)
			p.factorSum(t)
		case ir.Mul, ir.FMul:
			p.squareRepeats(t)
		}
	}
}

// foldConstants joins the constants, which rank last, and leaves at least one term.
func (t *tree) foldConstants() {
	op, typ := t.root.Op(), t.root.Type()
	var folded ir.Constant
	for len(t.terms) > 0 {
		c, _ := t.terms[len(t.terms)-1].value.(ir.Constant)
		if c != nil && folded != nil {
			if fold.IsTooDeep(c) || fold.IsTooDeep(folded) {
				break
			}
			c = fold.Binary(op, c, folded)
		}
		if c == nil {
			break
		}
		folded, t.terms = c, t.terms[:len(t.terms)-1]
	}
	switch {
	case folded == nil && len(t.terms) == 0:
		t.terms = []term{{value: ir.Zero(typ)}} // all terms of a sum or an xor have cancelled
	case folded == nil:
	case len(t.terms) == 0 || folded == fold.Absorber(op, typ):
		t.terms = []term{{value: folded}}
	case folded != fold.Identity(op, typ):
		t.terms = append(t.terms, term{value: folded})
	}
}

// beside finds a value among the terms with the same rank as the one at i, or returns -1.
func (t *tree) beside(i int, v ir.Value) int {
	wanted := ir.AsInstr(v)
	for _, step := range []int{1, -1} {
		for j := i + step; j >= 0 && j < len(t.terms) && t.terms[j].rank == t.terms[i].rank; j += step {
			in := ir.AsInstr(t.terms[j].value)
			if t.terms[j].value == v || in != nil && wanted != nil && isTwin(in, wanted) {
				return j
			}
		}
	}
	return -1
}

func isTwin(a, b *ir.Instr) bool {
	op := a.Op()
	return (op.IsBinary() || op.IsCast() || op == ir.Select || op == ir.FNeg) && a.SameComputation(b)
}

func (t *tree) repeatsAt(i int) int {
	n := 1
	for i+n < len(t.terms) && t.terms[i+n].value == t.terms[i].value {
		n++
	}
	return n
}

// cancelBitwise uses x&x = x|x = x, x^x = 0, x&~x = 0 and x|~x = -1.
func (t *tree) cancelBitwise() {
	op := t.root.Op()
	for i := 0; i < len(t.terms); i++ {
		if x := facts.Not(t.terms[i].value); x != nil && op != ir.Xor && t.beside(i, x) >= 0 {
			t.terms = []term{{value: fold.Absorber(op, t.root.Type())}}
			return
		}
		n, keep := t.repeatsAt(i), 1
		if op == ir.Xor {
			keep = n % 2
		}
		t.terms = slices.Delete(t.terms, i+keep, i+n)
		i += keep - 1
	}
}

// cancelInSum uses x+x = x*2, x + -x = 0 and x + ~x = -1.
func (p *pass) cancelInSum(t *tree) {
	for i := 0; i < len(t.terms); i++ {
		v := t.terms[i].value
		if n := t.repeatsAt(i); n > 1 {
			multiple := emit(arithmeticOf(v).mul, v, number(v.Type(), int64(n)), "factor", t.root)
			p.revisit(multiple)
			t.terms = slices.Insert(slices.Delete(t.terms, i, i+n), 0, p.termOf(multiple))
			continue
		}
		opposite := cmp.Or(negated(v), facts.Not(v))
		if opposite == nil {
			continue
		}
		if j := t.beside(i, opposite); j >= 0 {
			if t.terms = without(t.terms, i, j); negated(v) == nil {
				t.terms = append(t.terms, term{value: ir.AllOnes(v.Type())})
			}
			i = max(i-2, -1)
		}
	}
}

// maxFactors bounds how much of one product is searched for a common factor.
const maxFactors = 64

// commonestFactor finds the value that most products of a sum have as a factor, if two do; or nil.
func (t *tree) commonestFactor() (best ir.Value) {
	counts, most := map[ir.Value]int{}, 1
	count := func(factor ir.Value) {
		if counts[factor]++; counts[factor] > most {
			best, most = factor, counts[factor]
		}
	}
	for _, term := range t.terms {
		product := inner(term.value, ir.Mul, ir.FMul)
		if product == nil {
			continue
		}
		factors := leavesOf(product, maxFactors)
		for i, factor := range factors {
			if slices.Contains(factors[:i], factor) {
				continue
			}
			if count(factor); isNegativeNumber(factor) {
				count(negativeOf(factor))
			}
		}
	}
	return best
}

func isNegativeNumber(v ir.Value) bool {
	if c := ir.AsConst(v); c != nil && c.Kind() == ir.FloatConst {
		return c.Float().IsNegative()
	}
	n, ok := ir.AsInt(v)
	return ok && n.IsNegative() && !n.IsSignedMin()
}

// factorSum turns a*b + a*c into a*(b+c).
func (p *pass) factorSum(t *tree) {
	factor := t.commonestFactor()
	if factor == nil {
		return
	}
	// As products give up the factor, these two uses keep it from looking like an inner node.
	a := arithmeticOf(t.root)
	anchor := emit(a.add, factor, factor, "", t.root)
	defer anchor.Erase()
	var quotients []ir.Value
	t.terms = slices.DeleteFunc(t.terms, func(term term) bool {
		quotient := p.divide(term.value, factor)
		if quotient != nil {
			quotients = append(quotients, quotient)
		}
		return quotient != nil
	})
	if len(quotients) == 0 {
		return
	}
	p.cx.Did(t.root, "took the common factor %v out of the sum %v", factor, t.root)
	sum := quotients[0]
	for _, quotient := range quotients[1:] {
		sum = emit(a.add, sum, quotient, "reass.add", t.root)
	}
	product := emit(a.mul, sum, factor, "reass.mul", t.root)
	p.revisit(sum)
	p.revisit(product)
	t.terms = slices.Insert(t.terms, 0, p.termOf(product))
}

// divide takes a factor, or its negative, out of a product and returns what is left; or nil.
func (p *pass) divide(v, factor ir.Value) ir.Value {
	product := inner(v, ir.Mul, ir.FMul)
	if product == nil {
		return nil
	}
	t, opposite := p.flatten(product), negativeOf(factor)
	i := slices.IndexFunc(t.terms, func(term term) bool {
		return term.value == factor || opposite != nil && term.value == ir.Value(opposite)
	})
	if i < 0 {
		p.rebuild(t)
		return nil
	}
	isOpposite := t.terms[i].value != factor
	if t.terms = slices.Delete(t.terms, i, i+1); len(t.terms) == 1 {
		p.revisit(product)
		v = t.terms[0].value
	} else {
		p.rebuild(t)
		node := product
		for range len(t.terms) - 1 {
			node.SetFlags(t.flags) // even a node with the same operands may now have another value
			forgetRecords(node)
			node = ir.AsInstr(node.Operand(0))
		}
	}
	if isOpposite {
		return edit.Before(product.Next()).Add(newNegation(v, product.Flags()), "neg")
	}
	return v
}

type power struct {
	base     ir.Value
	exponent int
}

// leastRepeats is the fewest repeated factors for which squaring saves a multiplication.
const leastRepeats = 4

// squareRepeats computes x*x*x*x as (x*x)*(x*x). Fewer than four repeated factors save nothing.
func (p *pass) squareRepeats(t *tree) {
	if len(t.terms) < leastRepeats {
		return
	}
	var powers []power
	var rest []term
	repeated := 0
	for i := 0; i < len(t.terms); {
		n := t.repeatsAt(i)
		if n > 1 {
			powers, repeated = append(powers, power{t.terms[i].value, n &^ 1}), repeated+n
		}
		rest = append(rest, t.terms[i:i+n%2]...)
		i += n
	}
	if repeated < leastRepeats {
		return
	}
	slices.SortStableFunc(powers, func(a, b power) int { return b.exponent - a.exponent })
	product := p.termOf(p.raise(powers, t.root))
	at, _ := slices.BinarySearchFunc(rest, product, func(a, b term) int { return cmp.Compare(b.rank, a.rank) })
	t.terms = slices.Insert(rest, at, product)
}

// raise multiplies powers, which are sorted by falling exponent, by repeated squaring.
func (p *pass) raise(powers []power, at *ir.Instr) ir.Value {
	var odd []ir.Value
	var halves []power
	for len(powers) > 0 {
		var bases []ir.Value
		exponent := powers[0].exponent
		for ; len(powers) > 0 && powers[0].exponent == exponent; powers = powers[1:] {
			bases = append(bases, powers[0].base)
		}
		base := multiply(bases, at)
		if len(bases) > 1 {
			p.revisit(base)
		}
		if exponent%2 == 1 {
			odd = append(odd, base)
		}
		if exponent > 1 {
			halves = append(halves, power{base, exponent / 2})
		}
	}
	if len(halves) > 0 {
		root := p.raise(halves, at)
		odd = append(odd, root, root)
	}
	return multiply(odd, at)
}

func multiply(factors []ir.Value, at *ir.Instr) ir.Value {
	product := factors[len(factors)-1]
	for _, factor := range slices.Backward(factors[:len(factors)-1]) {
		product = edit.Before(at).Binary(at.Op(), at.Flags()&ir.FastMath, product, factor, "")
	}
	return product
}
