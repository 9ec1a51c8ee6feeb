package scalar

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// Reg2Mem undoes mem2reg: each phi, and each value that is used outside its block, gets a stack slot.
// Afterwards the control-flow graph can be edited with no thought for SSA form.
func Reg2Mem(f *ir.Function, cx *passes.Context) {
	for b := range f.Blocks() {
		for edge := range b.NumSuccs() {
			if edit.IsCritical(b.Last(), edge) {
				edit.CFG{}.SplitEdge(b.Last(), edge)
			}
		}
	}
	firstOther := f.Entry().First()
	for firstOther.Op() == ir.Alloca {
		firstOther = firstOther.Next()
	}
	i32 := f.Module().Int(32)
	marker := ir.NewCast(ir.BitCast, ir.Zero(i32), i32).Named("reg2mem alloca point")
	marker.InsertBefore(firstOther)
	demoteAll := func(chosen func(*ir.Instr) bool, demote func(in, slot *ir.Instr)) {
		for _, in := range slices.Backward(slices.Collect(f.Instrs())) {
			switch {
			case !chosen(in):
			case touchesCatchSwitch(in):
				cx.Missed(in, "%v stays in a register: a block with a catchswitch has no room for its load or store", in)
			case !in.HasUses():
				in.Erase()
			default:
				slot := edit.Before(marker).Add(ir.NewAlloca(in.Type()), in.Name()+".reg2mem")
				cx.Did(in, "%v now lives in the stack slot %v", in, slot)
				demote(in, slot)
			}
		}
	}
	demoteAll(outlivesBlock, demoteValue)
	demoteAll(func(in *ir.Instr) bool { return in.Op() == ir.Phi }, demotePhi)
}

func outlivesBlock(in *ir.Instr) bool {
	if !in.Type().IsSized() || in.Op() == ir.Alloca && in.Block().IsEntry() {
		return false
	}
	outlives := false
	for user := range in.Users() {
		if user.IsLifetimeMarker() { // it must name the alloca itself
			return false
		}
		outlives = outlives || user.Block() != in.Block() || user.Op() == ir.Phi
	}
	return outlives
}

// touchesCatchSwitch reports whether demotion would add code to a block that is only a catchswitch,
// or before an exception pad.
func touchesCatchSwitch(in *ir.Instr) bool {
	isFull := func(b *ir.Block) bool { return b.FirstInsertionPoint() == nil }
	for u := range in.Uses() {
		if isFull(u.Block()) || u.Instr().Op().IsEHPad() {
			return true
		}
	}
	return isFull(in.Block()) || slices.ContainsFunc(in.IncomingBlocks(), isFull)
}

func demoteValue(in, slot *ir.Instr) {
	results := resultBlocks(in)
	for _, u := range slices.Collect(in.Uses()) {
		user, at := u.Instr(), u.Instr()
		if u.Value() != in {
			continue
		}
		if user.Op() == ir.Phi {
			at = u.Block().Last()
		}
		reload := edit.Before(at).Add(ir.NewLoad(in.Type(), slot, in.Type().Align()), in.Name()+".reload")
		if user.Op() == ir.Phi {
			user.SetIncomingFrom(u.Block(), reload)
		} else {
			user.ReplaceOperand(in, reload)
		}
	}
	if !in.IsTerminator() && in.Op() != ir.Phi {
		ir.NewStore(in, slot, in.Type().Align()).InsertAfter(in)
	}
	for _, b := range results {
		b.InsertAtTop(ir.NewStore(in, slot, in.Type().Align()))
	}
}

// resultBlocks lists the blocks at whose top the result of a phi or a terminator is first usable.
func resultBlocks(in *ir.Instr) []*ir.Block {
	switch in.Op() {
	case ir.Phi:
		return []*ir.Block{in.Block()}
	case ir.Invoke, ir.CallBr:
		var blocks []*ir.Block
		for edge := range in.NumSuccs() {
			if in.Succ(edge) == in.UnwindDest() {
				continue
			}
			// A phi there would need its reload before the call that makes the value.
			if in.Succ(edge).HasPhis() {
				edit.CFG{}.SplitEdge(in, edge)
			}
			blocks = append(blocks, in.Succ(edge))
		}
		return blocks
	}
	return nil
}

func demotePhi(phi, slot *ir.Instr) {
	if slices.ContainsFunc(phi.OperandValues(), func(v ir.Value) bool { return ir.AsInstr(v) != nil && ir.AsInstr(v).IsTerminator() }) {
		return // its operand stayed in a register, and exists only once the edge is taken
	}
	for v, pred := range phi.Incoming() {
		edit.Before(pred.Last()).Add(ir.NewStore(v, slot, v.Type().Align()), "")
	}
	reload := ir.NewLoad(phi.Type(), slot, phi.Type().Align()).Named(phi.Name() + ".reload")
	phi.Block().InsertAtTop(reload)
	phi.ReplaceWith(reload)
}
