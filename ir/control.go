package ir

import (
	"iter"
	"slices"
)

// NumSuccs counts the edges that leave a terminator. It is 0 for other instructions.
func (in *Instr) NumSuccs() int {
	switch in.op {
	case Br:
		return (len(in.operands) + 1) / 2
	case Switch:
		return len(in.operands) / 2
	case IndirectBr, CleanupRet, CatchRet, CatchSwitch:
		return len(in.operands) - 1
	case Invoke, CallBr:
		return in.extra.targets
	}
	return 0
}

// SuccUse is the operand that holds an edge. Edges are numbered as they are written, except that a
// catchswitch's unwind edge comes first.
func (in *Instr) SuccUse(i int) *Use {
	switch in.op {
	case Br:
		return &in.operands[len(in.operands)-1-i]
	case Switch:
		return &in.operands[2*i+1]
	case Invoke, CallBr:
		return &in.operands[len(in.operands)-1-in.extra.targets+i]
	}
	return &in.operands[1+i]
}

// Succ is the block that an edge leads to.
func (in *Instr) Succ(i int) *Block { return in.SuccUse(i).val.(*Block) }

// SetSucc redirects an edge. The phis at both ends are left to the caller.
func (in *Instr) SetSucc(i int, b *Block) { in.SuccUse(i).Set(b) }

// Succs yields the block that each edge leads to.
func (in *Instr) Succs() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for i := 0; i < in.NumSuccs() && yield(in.Succ(i)); i++ {
		}
	}
}

// IsCondBr reports whether the instruction is a conditional branch. Its condition is operand 0.
func (in *Instr) IsCondBr() bool { return in.op == Br && len(in.operands) == 3 }

// IsUncondBr reports whether the instruction is an unconditional branch.
func (in *Instr) IsUncondBr() bool { return in.op == Br && len(in.operands) == 1 }

// SwapSuccs exchanges the targets of a conditional branch, and their weights with them.
func (in *Instr) SwapSuccs() {
	in.swapSlots(1, 2)
	in.touchEdges()
	in.SwapBranchWeights()
}

// UnwindDest is the block that a terminator unwinds to, or nil.
func (in *Instr) UnwindDest() *Block {
	switch {
	case in.op == Invoke:
		return in.Succ(1)
	case in.op == CleanupRet && len(in.operands) == 2, in.op == CatchSwitch && in.Has(HasUnwindDest):
		return in.Succ(0)
	}
	return nil
}

// NumCases counts a switch's cases. Edge 0 is the default, and case i has edge i+1.
func (in *Instr) NumCases() int { return len(in.operands)/2 - 1 }

// Case returns the value and the target of one case of a switch.
func (in *Instr) Case(i int) (*Const, *Block) { return in.Operand(2*i + 2).(*Const), in.Succ(i + 1) }

// SetCaseValue changes the value of one case of a switch.
func (in *Instr) SetCaseValue(i int, v *Const) { in.SetOperand(2*i+2, v) }

// FindCase returns the number of the case for a value, or -1 for the default.
func (in *Instr) FindCase(v *Const) int {
	for i := range in.NumCases() {
		if in.Operand(2*i+2) == v {
			return i
		}
	}
	return -1
}

// AddCase appends a case to a switch. Branch weights are left to the caller.
func (in *Instr) AddCase(v *Const, target *Block) {
	in.AddOperand(v)
	in.AddOperand(target)
}

// RemoveCase deletes a case of a switch, and its weight. The last case takes its place.
func (in *Instr) RemoveCase(i int) {
	last := in.NumCases() - 1
	if weights := in.BranchWeights(); len(weights) == last+2 {
		weights[i+1] = weights[last+1]
		in.SetBranchWeights(weights[:last+1])
	}
	if i != last {
		v, target := in.Case(last)
		in.SetCaseValue(i, v)
		in.SetSucc(i+1, target)
	}
	in.RemoveOperand(2*last + 3)
	in.RemoveOperand(2*last + 2)
}

// IncomingBlocks are the blocks that a phi's operands come from.
func (in *Instr) IncomingBlocks() []*Block { return in.incoming }

// IncomingBlock is the block that one operand of a phi comes from.
func (in *Instr) IncomingBlock(i int) *Block { return in.incoming[i] }

// Incoming yields each entry of a phi.
func (in *Instr) Incoming() iter.Seq2[Value, *Block] {
	return func(yield func(Value, *Block) bool) {
		for i := 0; i < len(in.incoming) && yield(in.Operand(i), in.incoming[i]); i++ {
		}
	}
}

// IncomingFrom is a phi's value for a predecessor, or nil.
func (in *Instr) IncomingFrom(b *Block) Value {
	if i := in.entryFrom(b); i >= 0 {
		return in.Operand(i)
	}
	return nil
}

// entryFrom finds one of a phi's entries for a block, or gives -1. A search of a long phi notes where each
// block is, so that asking about all the arms of a switch is not quadratic.
func (in *Instr) entryFrom(b *Block) int {
	const longPhi = 64
	if len(in.incoming) < longPhi || b == nil {
		return slices.Index(in.incoming, b)
	}
	if i := int(b.phiEntry); i < len(in.incoming) && in.incoming[i] == b {
		return i
	}
	for i, from := range slices.Backward(in.incoming) {
		if from != nil {
			from.phiEntry = int32(i)
		}
	}
	return slices.Index(in.incoming, b)
}

// SetIncomingFrom changes every entry that a phi has for a predecessor.
func (in *Instr) SetIncomingFrom(b *Block, v Value) {
	for i, from := range in.incoming {
		if from == b {
			in.SetOperand(i, v)
		}
	}
}

// SetIncomingBlock changes the block of one entry of a phi.
func (in *Instr) SetIncomingBlock(i int, b *Block) {
	in.incoming[i] = b
	in.touch()
}

// AddIncoming appends an entry to a phi.
func (in *Instr) AddIncoming(v Value, from *Block) {
	in.AddOperand(v)
	in.incoming = append(in.incoming, from)
}

// RemoveIncoming deletes one entry of a phi, and keeps the others in order.
func (in *Instr) RemoveIncoming(i int) {
	in.RemoveOperand(i)
	in.incoming = slices.Delete(in.incoming, i, i+1)
}

// RemoveIncomingIf deletes the entries of a phi that come from the chosen blocks.
func (in *Instr) RemoveIncomingIf(chosen func(*Block) bool) {
	kept := 0
	for i, from := range in.incoming {
		if chosen(from) {
			in.operands[i].unlink()
			in.touch()
			continue
		}
		if kept != i {
			in.operands[i].moveTo(&in.operands[kept], kept)
			in.incoming[kept] = from
		}
		kept++
	}
	in.operands, in.incoming = in.operands[:kept], in.incoming[:kept]
}

// SoleIncoming is the one value, itself aside, that a phi merges; nil if there are several. A phi
// of nothing but itself gives poison.
func (in *Instr) SoleIncoming() Value {
	var sole Value
	for _, v := range in.Operands() {
		if v != in && v != sole {
			if sole != nil {
				return nil
			}
			sole = v
		}
	}
	if sole == nil {
		return Poison(in.typ)
	}
	return sole
}
