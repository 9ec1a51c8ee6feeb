// The index of the rewrites that share a root, by the shape of its first operand.

package rules

import (
	"cmp"
	"math/bits"
	"sync"

	"github.com/optplay/optplay/ir"
)

// shape is an instruction's opcode, or one of the two below.
type shape = ir.Opcode

const (
	otherShape    shape = ir.NoOp
	constantShape shape = ir.NumOpcodes
	anyShape      shape = ir.NumOpcodes + 1
)

func shapeOf(v ir.Value) shape {
	switch v := v.(type) {
	case *ir.Instr:
		if opcodeTraits[v.Op()] != 0 { // no pattern can tell the others apart
			return v.Op()
		}
	case *ir.Const:
		return constantShape
	}
	return otherShape
}

func (n *node) shape() shape {
	switch n.kind {
	case anyValue:
		return anyShape
	case repeated:
		return n.same.shape()
	case operation:
		return n.op.opcode
	}
	return constantShape
}

type group struct {
	key     key
	clauses []*clause

	compiled sync.Once
	all      []candidate
	byFirst  [anyShape]struct {
		listed sync.Once
		list   []candidate
	}
}

// candidate is a rewrite with its root's operands in one order, and enough of its pattern to turn most
// operations away without reading it.
type candidate struct {
	needs   [maxOperands]traits
	preds   predicateSet // that the root may have
	flags   ir.Flags     // that it must have
	first   shape        // that its first operand must have
	rewrite *rewrite
}

// nextFit returns the candidates from the first on that an operation with some traits may match.
func nextFit(candidates []candidate, o *Operation, has *[maxOperands]traits) []candidate {
	for i := range candidates {
		c := &candidates[i]
		if c.needs[0]&^has[0]|c.needs[1]&^has[1]|c.needs[2]&^has[2] == 0 && c.preds.has(o.Predicate) && o.Flags.Has(c.flags) {
			return candidates[i:]
		}
	}
	return nil
}

func (g *group) add(c *clause) {
	if len(g.clauses) == 0 || g.clauses[len(g.clauses)-1] != c {
		g.clauses = append(g.clauses, c)
	}
}

// candidates lists the rewrites that allow a first operand of some shape.
func (g *group) candidates(first shape) []candidate {
	some := &g.byFirst[first]
	some.listed.Do(func() {
		g.compiled.Do(g.compile)
		for _, c := range g.all {
			if c.first == first || c.first == anyShape {
				some.list = append(some.list, c)
			}
		}
	})
	return some.list
}

func (g *group) compile() {
	for _, c := range g.clauses {
		rewrites, err := c.compile(func(root *operator) bool { return root.key() == g.key })
		if err != nil {
			panic(err.Render("built-in rules", c.source))
		}
		for _, r := range rewrites {
			g.file(r)
		}
	}
}

func (g *group) file(r *rewrite) {
	root := r.pattern[0]
	straight := candidate{r.needs(), cmp.Or(root.preds, anyPredicate), root.flags, root.operands[0].shape(), r}
	g.all = append(g.all, straight)
	if root.commutes() {
		swapped := straight
		swapped.needs[0], swapped.needs[1] = straight.needs[1], straight.needs[0]
		if swapped.preds, swapped.first = straight.preds.swapped(), root.operands[1].shape(); swapped != straight {
			g.all = append(g.all, swapped)
		}
	}
}

const anyPredicate = ^predicateSet(0)

func (s predicateSet) swapped() (all predicateSet) {
	if s == anyPredicate {
		return s
	}
	for ; s != 0; s &= s - 1 {
		all |= 1 << ir.Predicate(bits.TrailingZeros32(uint32(s))).Swapped()
	}
	return all
}

func (n *node) commutes() bool { return n.op.commutative && !n.ordered }
