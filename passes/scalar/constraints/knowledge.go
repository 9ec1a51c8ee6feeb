// What is known at one place, as two systems: one reads all values as unsigned, the other as signed.

package constraints

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
)

// maxProvisos is how many conditions may be proved for the sake of one sum.
const maxProvisos = 32

type knowledge struct{ unsigned, signed *system }

// mark is a state of knowledge to go back to.
type mark struct{ unsigned, signed int }

func (k knowledge) mark() mark { return mark{len(k.unsigned.rows), len(k.signed.rows)} }

func (k knowledge) restore(m mark) {
	k.unsigned.popTo(m.unsigned)
	k.signed.popTo(m.signed)
}

// relation is a comparison in the terms of one system: the sum is x - y, and the predicate is one of ==, !=, < and <=.
type relation struct {
	expansion
	system *system
	pred   ir.Predicate
}

func relate(s *system, c facts.Comparison) relation {
	if !s.signed && ir.IsZero(c.Y) {
		switch c.Pred {
		case ir.EQ:
			c.Pred = ir.ULE
		case ir.NE:
			c.Pred = ir.UGT
		}
	}
	if c.Pred.IsGreater() {
		c = c.Swapped()
	}
	return relation{difference(c.X, c.Y, s.signed), s, c.Pred}
}

// gap is how far x is below y at least, if the relation is an ordering that holds.
func (r relation) gap() int64 {
	if r.pred.IsStrict() {
		return 1
	}
	return 0
}

func (k knowledge) systemFor(p ir.Predicate) *system {
	if p.IsSigned() {
		return k.signed
	}
	return k.unsigned
}

// state adds a comparison that is true.
func (k knowledge) state(c facts.Comparison, reason ir.Value) {
	k.add(k.systemFor(c.Pred), c, reason)
	if c.Pred.IsEquality() {
		k.add(k.signed, c, reason)
	}
}

// learn adds a comparison that is true, and what it means in the other reading.
func (k knowledge) learn(c facts.Comparison, reason ir.Value) {
	k.state(c, reason)
	if c.Pred.IsEquality() {
		return
	}
	if c.Pred.IsGreater() {
		c = c.Swapped()
	}
	asSigned := facts.Comparison{Pred: c.Pred.Signed(), X: c.X, Y: c.Y}
	asUnsigned := facts.Comparison{Pred: c.Pred.Unsigned(), X: c.X, Y: c.Y}
	// Between zero and the greatest signed number, the two readings agree.
	switch {
	case c.SameSign && c.Pred.IsSigned():
		k.add(k.unsigned, asUnsigned, reason)
	case c.SameSign:
		k.add(k.signed, asSigned, reason)
	case !c.X.Type().IsInt():
	case c.Pred.IsUnsigned():
		if k.isNonNegative(c.Y) {
			k.add(k.signed, atLeastZero(c.X), reason)
			k.add(k.signed, asSigned, reason)
		}
	case k.isNonNegative(c.X):
		k.add(k.unsigned, asUnsigned, reason)
	case c.Pred.IsStrict() && k.holds(facts.Comparison{Pred: ir.SGE, X: c.X, Y: ir.AllOnes(c.X.Type())}):
		k.add(k.unsigned, facts.Comparison{Pred: ir.UGE, X: c.Y, Y: ir.Zero(c.Y.Type())}, reason)
	}
}

func (k knowledge) add(s *system, c facts.Comparison, reason ir.Value) {
	if ir.IsUndefOrPoison(c.X) || ir.IsUndefOrPoison(c.Y) {
		return // each use of undef is another number
	}
	r := relate(s, c)
	if r.pred == ir.NE || !k.holds(r.provided...) {
		return
	}
	s.push(r.scaled(1, r.gap()), reason)
	if r.pred == ir.EQ {
		s.push(r.scaled(-1, 0), reason)
	}
}

func (k knowledge) isNonNegative(v ir.Value) bool {
	return facts.Query{}.Shallow().IsNonNegative(v) || k.holds(atLeastZero(v))
}

// question puts a comparison to the system that is likely to know more, if that has heard of its variables.
func (k knowledge) question(c facts.Comparison) (r relation, ok bool) {
	if c.Pred.IsGreater() {
		c = c.Swapped()
	}
	if c.Pred == ir.ULE && ir.IsZero(c.X) && c.X.Type().Bits() <= maxBits {
		return relation{system: k.unsigned, pred: ir.ULE}, true
	}
	q := facts.Query{}.Shallow()
	if c.Pred.IsSigned() && q.IsNonNegative(c.X) && q.IsNonNegative(c.Y) {
		c.Pred = c.Pred.Unsigned()
	}
	r = relate(k.systemFor(c.Pred), c)
	return r, r.system.knowsAllOf(r.sum)
}

// holds proves some orderings, and in turn those that their sums depend on.
func (k knowledge) holds(orderings ...facts.Comparison) bool {
	work := append(make([]facts.Comparison, 0, 4), orderings...)
	for i := 0; i < len(work); i++ {
		r, ok := k.question(work[i])
		if !ok || i == maxProvisos || r.system.prove(r.scaled(1, r.gap())) == nil {
			return false
		}
		for _, proviso := range r.provided {
			if !slices.Contains(work, proviso) {
				work = append(work, proviso)
			}
		}
	}
	return true
}

// verdict is the outcome of a comparison, with its proof. It has no proof if it is undecided.
type verdict struct {
	isTrue bool
	proof  *row
}

func (v verdict) isDecided() bool { return v.proof != nil }

func (k knowledge) decide(c facts.Comparison) verdict {
	v := k.decideAsWritten(c)
	if !v.isDecided() && c.SameSign && c.Pred.IsUnsigned() {
		c.Pred = c.Pred.Signed()
		return k.decideAsWritten(c)
	}
	return v
}

func (k knowledge) decideAsWritten(c facts.Comparison) verdict {
	r, ok := k.question(c)
	if !ok || !k.holds(r.provided...) {
		return verdict{}
	}
	defer k.restore(k.mark())
	for _, v := range r.nonNegative {
		r.system.push(nonNegative(v), nil)
	}
	below := func(gap int64) *row { return r.system.prove(r.scaled(1, gap)) }
	above := func(gap int64) *row { return r.system.prove(r.scaled(-1, gap)) }
	if !r.pred.IsEquality() {
		if proof := below(r.gap()); proof != nil {
			return verdict{true, proof}
		}
		return verdict{false, above(1 - r.gap())}
	}
	atMost, atLeast := below(0), above(0)
	switch {
	case atMost != nil && atLeast != nil:
		return verdict{r.pred == ir.EQ, &row{parents: [2]*row{atMost, atLeast}}}
	case atMost != nil:
		return verdict{r.pred == ir.NE, below(1)}
	case atLeast != nil:
		return verdict{r.pred == ir.NE, above(1)}
	}
	return verdict{}
}
