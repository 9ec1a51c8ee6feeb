// Moves an instruction to the one block that uses it, so that other paths do not pay for it.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// maxSinkUses and maxSinkScan keep sinking linear in the size of a block.
const (
	maxSinkUses = 33
	maxSinkScan = 512
)

func (c *combiner) sink(in *ir.Instr) {
	target := c.sinkTarget(in)
	if target == nil || !canSink(in, target) {
		return
	}
	for _, u := range slices.Collect(in.Uses()) {
		if user := u.Instr(); user.IsDroppable() && user.Block() != target {
			edit.DropUse(u)
			c.work.postpone(user)
		}
	}
	c.cx.Did(in, "%v moves to %v, the only block that uses it", in, target)
	edit.Salvage(in)
	in.Remove()
	target.InsertAtTop(in)
	for _, operand := range in.Operands() {
		if def := ir.AsInstr(operand); def != nil {
			c.work.push(def)
		}
	}
	c.tellSunk(in)
}

// sinkTarget is the block that holds all uses of an instruction, if it runs no more often than the instruction does.
func (c *combiner) sinkTarget(in *ir.Instr) (target *ir.Block) {
	count := 0
	for u := in.FirstUse(); u != nil; u = u.Next() {
		if u.Instr().IsDroppable() {
			continue
		}
		b := u.Block()
		if count++; b == in.Block() || target != nil && b != target || count > maxSinkUses {
			return nil
		}
		target = b
	}
	if target == nil || c.order.Get(target) == 0 || target.NumSuccs() > 0 && target.UniquePred() != in.Block() {
		return nil
	}
	return target
}

func canSink(in *ir.Instr, target *ir.Block) bool {
	switch {
	case in.Op() == ir.Phi, in.Op() == ir.Alloca, in.Op().IsEHPad(), in.IsTerminator(), in.MayHaveSideEffects():
		return false
	case in.IsCall() && in.HasFnAttr(ir.AttrConvergent), target.FirstInsertionPoint() == nil:
		return false
	case in.IsCall() && in.Function().HasAttr(ir.AttrPresplitCoroutine):
		return false // a coroutine may resume on another thread, where even a pure call can differ
	case !in.MayReadMemory() || in.Metadata(ir.MDInvariantLoad) != nil:
		return true
	case target.UniquePred() != in.Block():
		return false
	}
	return !writtenAfter(in)
}

// writtenAfter reports whether memory may change between an instruction and the end of its block.
func writtenAfter(in *ir.Instr) bool {
	scanned := 0
	for next := in.Next(); next != nil; next = next.Next() {
		if scanned++; next.MayWriteMemory() || scanned > maxSinkScan {
			return true
		}
	}
	return false
}
