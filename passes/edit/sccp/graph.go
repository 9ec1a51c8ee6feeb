// Builds the graph that values flow along. Below a branch or an llvm.assume, a tested value gets a
// node of its own, as if it had been copied there; so the IR needs no such copies (Ananian, "The
// Static Single Information Form", 1999).

package sccp

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/ranges"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/intrinsic"
)

const maxConditions = 8 // how many parts of one condition are read

// narrowing is the node that stands for a value's own where a test is known to have passed.
type narrowing struct{ own, node *node }

// builder walks down a dominator tree, and knows which node stands for each value there.
type builder struct {
	*Solver
	*body
	shadowed []narrowing // what to restore on the way back up
	marks    []int       // the length of shadowed on entering each open block
	onEntry  ir.BlockMap[[]narrowing]
	phiSlots analysis.PairMap[[]phiSlot] // by the blocks at the ends of an edge

	narrowingRoom analysis.Slab[narrowing]
	slotRoom      analysis.Slab[phiSlot]
}

// phiSlot is one entry of a phi.
type phiSlot struct {
	phi   *node
	entry int
}

// Add gives the solver a function with a body, by its dominator tree.
func (s *Solver) Add(tree *dom.Tree) {
	f, b := tree.Function(), &s.builder
	b.Solver, b.body, b.shadowed, b.marks = s, s.newBody(f), b.shadowed[:0], b.marks[:0]
	b.onEntry.Reset(f)
	b.phiSlots.Clear()
	b.narrowingRoom.Clear()
	b.slotRoom.Clear()
	b.makeNodes()
	tree.Walk(b.enter, func(*ir.Block) { b.restore(pop(&b.marks)) })
}

func (s *Solver) newBody(f *ir.Function) *body {
	b := &s.firstBody
	if s.bodies.Len() > 0 {
		b = new(body)
	}
	*b = body{function: f, instrs: b.instrs, blocks: b.blocks, args: s.listRoom.Take(len(f.Args()))}
	b.instrs.Reset(f)
	b.blocks.Reset(f)
	s.bodies.Set(f, b)
	return b
}

func (b *builder) makeNodes() {
	for i, arg := range b.function.Args() {
		b.args[i] = b.newNode(arg.Type())
	}
	for block := range b.function.Blocks() {
		b.blocks.Set(block, b.listRoom.Take(block.Len() + 2)[:0]) // a branch often narrows two values
		for in := range block.Instrs() {
			n := b.newNode(in.Type())
			n.instr, n.operands = in, b.listRoom.Take(in.NumOperands())
			b.instrs.Set(in, n)
			for i, from := range in.IncomingBlocks() {
				slots := b.phiSlots.At(from.ID(), block.ID())
				*slots = b.slotRoom.Append(*slots, phiSlot{n, i})
			}
		}
	}
}

// ownNode returns the node of an instruction or an argument, and else nil.
func (b *builder) ownNode(v ir.Value) *node {
	switch v := v.(type) {
	case *ir.Instr:
		return b.instrs.Get(v)
	case *ir.Arg:
		return b.args[v.Index()]
	}
	return nil
}

// nodeOf returns the node that stands for a value here, or nil for a block.
func (b *builder) nodeOf(v ir.Value) *node {
	switch own := b.ownNode(v); {
	case own != nil && own.narrowed != nil:
		return own.narrowed
	case ir.IsConstant(v):
		return b.constantNode(v.(ir.Constant))
	default:
		return own
	}
}

func (s *Solver) constantNode(c ir.Constant) *node {
	n := s.constants.Get(c)
	if n != nil {
		return n
	}
	n = s.newNode(c.Type())
	for i := range n.sets {
		part := c
		if c.Type().IsStruct() {
			part = ir.AsConst(c).Element(i)
		}
		if n.sets[i] = ranges.Anything(); part != nil {
			n.sets[i] = ranges.Exactly(part)
		}
	}
	s.constants.Set(c, n)
	return n
}

func (b *builder) connect(user *node, operand int) {
	v := user.instr.Operand(operand)
	n := b.nodeOf(v)
	if user.operands[operand] = n; n != nil && !ir.IsConstant(v) {
		n.users = b.listRoom.Append(n.users, user)
	}
}

func (b *builder) shadow(own, n *node) {
	b.shadowed = append(b.shadowed, narrowing{own, own.narrowed})
	own.narrowed = n
}

func (b *builder) restore(mark int) {
	for len(b.shadowed) > mark {
		old := pop(&b.shadowed)
		old.own.narrowed = old.node
	}
}

func (b *builder) schedule(block *ir.Block, n *node) {
	nodes := b.blocks.At(block)
	*nodes = b.listRoom.Append(*nodes, n)
}

func (b *builder) enter(block *ir.Block) {
	b.marks = append(b.marks, len(b.shadowed))
	for _, n := range b.onEntry.Get(block) {
		b.shadow(n.own, n.node)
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
				b.onEntry.Set(succ, b.narrowingRoom.Append(b.onEntry.Get(succ), narrowing{old.own, old.own.narrowed}))
			}
			b.restore(mark) // as in LLVM, the narrowing starts below the phis
		}
		if succ.HasPhis() {
			slots := b.phiSlots.At(block.ID(), succ.ID())
			for _, slot := range *slots {
				b.connect(slot.phi, slot.entry)
			}
			*slots = nil
		}
		b.restore(mark)
	}
}

// narrowBy narrows the values that a condition tests, given its outcome.
func (b *builder) narrowBy(cond ir.Value, isTrue bool, block *ir.Block) {
	seen := make([]ir.Value, 0, maxConditions)
	facts.EachPart(cond, isTrue, maxConditions, func(part ir.Value, isTrue bool) bool {
		if len(seen) == maxConditions || slices.Contains(seen, part) {
			return false
		}
		seen = append(seen, part)
		if !part.HasOneUse() {
			b.narrow(part, ir.EQ, b.constantNode(ir.ConstBool(part.Type(), isTrue)), block)
		}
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
	n := b.newNode(v.Type())
	n.test, n.operands = p, append(b.listRoom.Take(2)[:0], b.nodeOf(v), bound)
	for _, operand := range n.operands {
		operand.users = b.listRoom.Append(operand.users, n)
	}
	b.schedule(block, n)
	b.shadow(b.ownNode(v), n)
}
