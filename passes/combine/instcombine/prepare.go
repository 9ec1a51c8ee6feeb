// The walk that starts an iteration, and the emptying of code that can never run.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

type edge struct{ from, to *ir.Block }

// prepare folds constants, empties the blocks that cannot be reached, and queues the rest so that
// each instruction is visited before its users.
func (c *combiner) prepare(reversePostOrder []*ir.Block) {
	var live ir.BlockSet
	declaresScopes := false
	queue := make([]*ir.Instr, 0, c.f.NumInstrs())
	for _, b := range reversePostOrder {
		if !b.IsEntry() && c.isCutOff(b) {
			c.killEdgesExcept(b, nil)
			continue
		}
		live.Add(b)
		for in := range b.Instrs() {
			if !c.foldConstants(in) {
				queue = append(queue, in)
				declaresScopes = declaresScopes || (in.Op() == ir.Call && in.Intrinsic() == intrinsic.ExperimentalNoAliasScopeDecl)
			}
		}
		if taken, known := takenEdge(b.Terminator()); known {
			c.killEdgesExcept(b, taken)
		}
	}
	c.scopes = scopeUses{}
	if declaresScopes {
		for _, in := range queue {
			c.scopes.note(in)
		}
	}
	for b := range c.f.Blocks() {
		if !live.Has(b) {
			c.emptyFrom(b.First())
		}
	}
	c.work.postponed = instrStack{}
	slices.Reverse(queue)
	c.work.stack = instrStack{entries: queue[:0]} // it fills no faster than the queue is read
	for _, in := range queue {
		if edit.IsDead(in) {
			c.cx.Did(in, "%v is removed: nothing uses it", in)
			edit.Salvage(in)
			in.Erase()
		} else {
			c.work.push(in)
		}
	}
}

// foldConstants computes an instruction whose operands are constants, and reports whether it did.
// Otherwise it folds the constant expressions among them.
func (c *combiner) foldConstants(in *ir.Instr) bool {
	if in.HasUses() && in.NumOperands() > 0 && ir.IsConstant(in.Operand(0)) && !in.Has(ir.MustTail) {
		if k := fold.Evaluate(in); k != nil {
			c.cx.Did(in, "%v becomes %v: its operands are constants", in, k)
			ir.ReplaceAllUses(in, k)
			if edit.IsDead(in) {
				in.Erase()
			}
			return true
		}
	}
	for i := range in.NumOperands() {
		if k := ir.AsConst(in.Operand(i)); k != nil && (k.Kind() == ir.ExprConst || k.Type().IsVector()) {
			if folded := fold.Constant(k); folded != ir.Constant(k) {
				in.SetOperand(i, folded)
			}
		}
	}
	return false
}

// takenEdge finds where a branch or a switch on a constant goes. On undef, it goes nowhere.
func takenEdge(terminator *ir.Instr) (taken *ir.Block, known bool) {
	if !terminator.IsCondBr() && terminator.Op() != ir.Switch {
		return nil, false
	}
	condition := terminator.Operand(0)
	if _, ok := ir.AsInt(condition); ok {
		return edit.KnownTarget(terminator), true
	}
	return nil, ir.IsUndefOrPoison(condition)
}

// isCutOff reports whether every edge into a block is dead, or comes from a block that it dominates.
func (c *combiner) isCutOff(b *ir.Block) bool {
	for pred := range b.Preds() {
		if !c.deadEdges[edge{pred, b}] && !c.q.Dom.Dominates(b, pred) {
			return false
		}
	}
	return true
}

// killEdgesExcept notes that a block leads nowhere but to taken, which may be nil. Phis get poison
// for the other edges. It returns the blocks that have lost an edge.
func (c *combiner) killEdgesExcept(b, taken *ir.Block) (bereft []*ir.Block) {
	for succ := range b.Succs() {
		if succ == taken || c.deadEdges[edge{b, succ}] {
			continue
		}
		if c.deadEdges == nil {
			c.deadEdges = map[edge]bool{}
		}
		c.deadEdges[edge{b, succ}] = true
		bereft = append(bereft, succ)
		for phi := range succ.Phis() {
			for i, from := range phi.IncomingBlocks() {
				if from == b && !ir.IsPoison(phi.Operand(i)) {
					c.setOperand(phi, i, ir.Poison(phi.Type()))
					c.work.push(phi)
				}
			}
		}
	}
	return bereft
}

// abandonEdgesExcept is killEdgesExcept, and empties every block that this cuts off.
func (c *combiner) abandonEdgesExcept(b, taken *ir.Block) {
	for work := c.killEdgesExcept(b, taken); len(work) > 0; {
		last := work[len(work)-1]
		if work = work[:len(work)-1]; c.isCutOff(last) {
			c.emptyFrom(last.First())
			work = append(work, c.killEdgesExcept(last, nil)...)
		}
	}
}

// emptyFrom erases what it can of a block, from an instruction that is never reached to the end.
func (c *combiner) emptyFrom(first *ir.Instr) {
	b, before := first.Block(), c.f.Epoch()
	terminator, stop := b.Terminator(), first.Prev()
	for in := terminator.Prev(); in != stop; {
		prev := in.Prev()
		if in.HasUses() && !in.Type().IsToken() {
			c.replaceUses(in, ir.Poison(in.Type()))
		}
		if !in.Op().IsEHPad() && !in.Type().IsToken() {
			c.erase(in)
		}
		in = prev
	}
	for i, operand := range terminator.Operands() {
		if ir.AsInstr(operand) != nil && !operand.Type().IsToken() {
			c.setOperand(terminator, i, ir.Poison(operand.Type()))
		}
	}
	if c.f.Epoch() != before {
		c.cx.Did(b, "code in %v is removed: it can never run", b)
	}
}
