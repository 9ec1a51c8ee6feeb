// Builds the graph that values flow along. Below a branch or an llvm.assume, a tested value gets a
// node of its own, as if it had been copied there; so the IR needs no such copies (Ananian, "The
// Static Single Information Form", 1999).

package sccp

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/ranges"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/intrinsic"
)

const maxConditions = 8 // how many parts of one condition are read

// narrowing is the node that stands for a value where a test is known to have passed.
type narrowing struct {
	value ir.Value
	node  *node
}

// builder walks down a dominator tree, and knows which node stands for each value there.
type builder struct {
	*Solver
	*body
	narrowed map[ir.ID]*node
	shadowed []narrowing // what to restore on the way back up
	marks    []int       // the length of shadowed on entering each open block
	onEntry  ir.BlockMap[[]narrowing]
	phiSlots map[edge][]phiSlot
}

// phiSlot is one entry of a phi.
type phiSlot struct {
	phi   *node
	entry int
}

// Add gives the solver a function with a body, by its dominator tree.
func (s *Solver) Add(tree *dom.Tree) {
	f := tree.Function()
	b := builder{Solver: s, body: &body{function: f}, narrowed: map[ir.ID]*node{}, phiSlots: map[edge][]phiSlot{}}
	s.bodies[f] = b.body
	for _, arg := range f.Args() {
		b.args = append(b.args, newNode(arg.Type()))
	}
	b.makeNodes()
	tree.Walk(b.enter, func(*ir.Block) { b.restore(pop(&b.marks)) })
}

func (b *builder) makeNodes() {
	instrs, sets, operands := 0, 0, 0
	for in := range b.function.Instrs() {
		instrs, sets, operands = instrs+1, sets+numSets(in.Type()), operands+in.NumOperands()
	}
	nodeSlab, setSlab, operandSlab := make([]node, instrs), make([]ranges.Set, sets), make([]*node, operands)
	userSlab, scheduleSlab := make([]*node, operands), make([]*node, instrs)
	for block := range b.function.Blocks() {
		b.blocks.Set(block, cut(&scheduleSlab, block.Len())[:0])
	}
	for in := range b.function.Instrs() {
		n := &cut(&nodeSlab, 1)[0]
		*n = node{typ: in.Type(), instr: in, sets: cut(&setSlab, numSets(in.Type())), operands: cut(&operandSlab, in.NumOperands())}
		n.users = cut(&userSlab, min(in.NumUses(), len(userSlab)))[:0]
		b.instrs.Set(in, n)
		if in.Op() == ir.Phi {
			for i, from := range in.IncomingBlocks() {
				e := edge{from.ID(), in.Block().ID()}
				b.phiSlots[e] = append(b.phiSlots[e], phiSlot{n, i})
			}
		}
	}
}

func cut[T any](slab *[]T, n int) []T {
	piece := (*slab)[:n:n]
	*slab = (*slab)[n:]
	return piece
}

// nodeOf returns the node that stands for a value here, or nil for a block.
func (b *builder) nodeOf(v ir.Value) *node {
	if c, ok := v.(ir.Constant); ok {
		return b.constantNode(c)
	}
	if n := b.narrowed[v.ID()]; n != nil {
		return n
	}
	switch v := v.(type) {
	case *ir.Instr:
		return b.instrs.Get(v)
	case *ir.Arg:
		return b.args[v.Index()]
	}
	return nil
}

func (s *Solver) constantNode(c ir.Constant) *node {
	n := s.constants[c.ID()]
	if n != nil {
		return n
	}
	n = newNode(c.Type())
	for i := range n.sets {
		part := c
		if c.Type().IsStruct() {
			part = ir.AsConst(c).Element(i)
		}
		if n.sets[i] = ranges.Anything(); part != nil {
			n.sets[i] = ranges.Exactly(part)
		}
	}
	s.constants[c.ID()] = n
	return n
}

func (b *builder) connect(user *node, operand int) {
	v := user.instr.Operand(operand)
	n := b.nodeOf(v)
	if user.operands[operand] = n; n != nil && !ir.IsConstant(v) {
		n.users = append(n.users, user)
	}
}

func (b *builder) shadow(v ir.Value, n *node) {
	b.shadowed = append(b.shadowed, narrowing{v, b.narrowed[v.ID()]})
	b.narrowed[v.ID()] = n
}

func (b *builder) restore(mark int) {
	for len(b.shadowed) > mark {
		old := pop(&b.shadowed)
		b.narrowed[old.value.ID()] = old.node
	}
}

func (b *builder) schedule(block *ir.Block, n *node) {
	nodes := b.blocks.At(block)
	*nodes = append(*nodes, n)
}

func (b *builder) enter(block *ir.Block) {
	b.marks = append(b.marks, len(b.shadowed))
	for _, n := range b.onEntry.Get(block) {
		b.shadow(n.value, n.node)
	}
	for in := range block.Instrs() {
		n := b.instrs.Get(in)
		for i := 0; i < in.NumOperands() && in.Op() != ir.Phi; i++ {
			b.connect(n, i)
		}
		if in.IsTerminator() {
			b.leave(in)
		}
		b.schedule(block, n)
		if in.Intrinsic() == intrinsic.Assume {
			b.narrowBy(in.Operand(0), true, block)
		}
	}
}

// leave narrows values along each edge out of a block, for the phis and the code at its other end.
func (b *builder) leave(terminator *ir.Instr) {
	block := terminator.Block()
	var edgesTo map[*ir.Block]int
	if terminator.Op() == ir.Switch {
		edgesTo = map[*ir.Block]int{}
		for succ := range terminator.Succs() {
			edgesTo[succ]++
		}
	}
	for i := range terminator.NumSuccs() {
		succ, mark := terminator.Succ(i), len(b.shadowed)
		if cond, isTrue := facts.EdgeCondition(block, succ); cond != nil && succ != block {
			b.narrowBy(cond, isTrue, block)
		} else if i > 0 && edgesTo[succ] == 1 {
			value, _ := terminator.Case(i - 1)
			b.narrow(terminator.Operand(0), ir.EQ, b.constantNode(value), block)
		}
		if succ.SinglePred() == block {
			for _, old := range b.shadowed[mark:] {
				*b.onEntry.At(succ) = append(b.onEntry.Get(succ), narrowing{old.value, b.narrowed[old.value.ID()]})
			}
			b.restore(mark) // as in LLVM, the narrowing starts below the phis
		}
		e := edge{block.ID(), succ.ID()}
		for _, slot := range b.phiSlots[e] {
			b.connect(slot.phi, slot.entry)
		}
		delete(b.phiSlots, e)
		b.restore(mark)
	}
}

// narrowBy narrows the values that a condition tests, given its outcome.
func (b *builder) narrowBy(cond ir.Value, isTrue bool, block *ir.Block) {
	var seen []ir.Value
	facts.EachPart(cond, isTrue, maxConditions, func(part ir.Value, isTrue bool) bool {
		if len(seen) == maxConditions || slices.Contains(seen, part) {
			return false
		}
		seen = append(seen, part)
		b.narrow(part, ir.EQ, b.constantNode(ir.ConstBool(part.Type(), isTrue)), block)
		if c, ok := facts.AsTest(part, isTrue); ok && c.Pred.Op() == ir.ICmp && c.X != c.Y {
			test := ir.AsInstr(part)
			b.narrow(c.X, c.Pred, b.nodeSeenBy(test, c.Y), block)
			b.narrow(c.Y, c.Pred.Swapped(), b.nodeSeenBy(test, c.X), block)
		}
		return facts.Not(part) == nil // as in LLVM, which leaves negations to instcombine
	})
}

// nodeSeenBy is the node that a constant or an operand had where a test was made.
func (b *builder) nodeSeenBy(test *ir.Instr, v ir.Value) *node {
	for i, operand := range test.Operands() {
		if operand == v {
			return b.instrs.Get(test).operands[i]
		}
	}
	return b.nodeOf(v)
}

// narrow gives v a node for which "v p bound" holds, from here on.
func (b *builder) narrow(v ir.Value, p ir.Predicate, bound *node, block *ir.Block) {
	if ir.IsConstant(v) || v.HasOneUse() {
		return
	}
	n := newNode(v.Type())
	n.test, n.operands = p, []*node{b.nodeOf(v), bound}
	for _, operand := range n.operands {
		operand.users = append(operand.users, n)
	}
	b.schedule(block, n)
	b.shadow(v, n)
}
