// The index of the rewrites that share a root, by the shapes of its first two operands.

package rules

import (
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

// candidate is a rewrite that can match if the second operand has one of two shapes.
type candidate struct {
	rewrite        *rewrite
	second, orElse shape
}

func (c candidate) allows(second shape) bool {
	return c.second == second || c.second == anyShape || c.orElse == second || c.orElse == anyShape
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
	for first := range anyShape {
		straight := left == first || left == anyShape
		swapped := root.commutes() && (right == first || right == anyShape)
		switch {
		case straight && swapped:
			g.byFirst[first] = append(g.byFirst[first], candidate{r, right, left})
		case straight:
			g.byFirst[first] = append(g.byFirst[first], candidate{r, right, right})
		case swapped:
			g.byFirst[first] = append(g.byFirst[first], candidate{r, left, left})
		}
	}
}

func (n *node) commutes() bool { return n.op.commutative && !n.ordered }
