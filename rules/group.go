// The index of the rewrites that share a root, by the shapes of its first two operands.

package rules

import (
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
		return v.Op()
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
	byFirst  [anyShape][]candidate
}

// candidate is a rewrite, with enough of its pattern to turn most operations away without reading it.
type candidate struct {
	rewrite        *rewrite
	preds          predicateSet // that the root may have, either way round
	second, orElse shape        // the second operand must have one of these
}

func (c candidate) allows(second shape, p ir.Predicate) bool {
	return c.preds.has(p) && (c.second == second || c.second == anyShape || c.orElse == second || c.orElse == anyShape)
}

func (g *group) add(c *clause) {
	if len(g.clauses) == 0 || g.clauses[len(g.clauses)-1] != c {
		g.clauses = append(g.clauses, c)
	}
}

// candidates lists the rewrites that allow a first operand of some shape.
func (g *group) candidates(first shape) []candidate {
	g.compiled.Do(g.compile)
	return g.byFirst[first]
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
	left, right := root.operands[0].shape(), anyShape
	if len(root.operands) > 1 {
		right = root.operands[1].shape()
	}
	preds := root.writtenPredicates()
	for first := range anyShape {
		straight := left == first || left == anyShape
		swapped := root.commutes() && (right == first || right == anyShape)
		switch {
		case straight && swapped:
			g.byFirst[first] = append(g.byFirst[first], candidate{r, preds, right, left})
		case straight:
			g.byFirst[first] = append(g.byFirst[first], candidate{r, preds, right, right})
		case swapped:
			g.byFirst[first] = append(g.byFirst[first], candidate{r, preds, left, left})
		}
	}
}

// writtenPredicates are those that an instruction may have if it is to match the node.
func (n *node) writtenPredicates() predicateSet {
	if n.preds == 0 {
		return ^predicateSet(0)
	}
	all := n.preds
	for rest := n.preds; rest != 0 && n.commutes(); rest &= rest - 1 {
		all |= 1 << ir.Predicate(bits.TrailingZeros32(uint32(rest))).Swapped()
	}
	return all
}

func (n *node) commutes() bool { return n.op.commutative && !n.ordered }
