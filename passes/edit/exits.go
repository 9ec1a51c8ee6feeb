package edit

// This file deals with where a function's paths end, and where they turn back.

import (
	"strings"

	"github.com/optplay/optplay/ir"
)

// IsTiedToCall reports whether a terminator must stay just after the call whose result it returns, or
// with the token that it hands on.
func IsTiedToCall(exit *ir.Instr) bool {
	if exit.NumOperands() > 0 && exit.Operand(0).Type().IsTokenLike() {
		return true
	}
	call := exit.Prev()
	if call != nil && call.Op() == ir.BitCast {
		call = call.Prev()
	}
	if call == nil || call.Op() != ir.Call {
		return false
	}
	return call.Has(ir.MustTail) || strings.HasPrefix(call.Callee().Name(), "llvm.experimental.deoptimize")
}

// MovableExits lists a function's terminators with one opcode that MergeExits can replace.
func MovableExits(f *ir.Function, op ir.Opcode) (exits []*ir.Instr) {
	for b := range f.Blocks() {
		if last := b.Last(); last.Op() == op && !IsTiedToCall(last) {
			exits = append(exits, last)
		}
	}
	return exits
}

// MergeExits replaces several rets, resumes or unreachables with branches to one new block, which it
// puts before another, or last if that is nil, and returns. A phi there takes their operands.
func MergeExits(exits []*ir.Instr, name, phiName string, before *ir.Block) *ir.Block {
	if before != nil && before.IsEntry() {
		before = before.Next()
	}
	common, merged := exits[0].Function().NewBlock(name, before), exits[0].Clone()
	common.Append(merged)
	if merged.NumOperands() > 0 {
		phi := ir.NewPhi(merged.Operand(0).Type(), len(exits))
		common.Prepend(phi.Named(phiName))
		for _, exit := range exits {
			phi.AddIncoming(exit.Operand(0), exit.Block())
		}
		merged.SetOperand(0, phi)
	}
	for _, exit := range exits {
		SetMergedLoc(merged, merged.Loc(), exit.Loc())
		exit.ReplaceWithNew(ir.NewBr(common))
	}
	return common
}

// BackEdgeTargets finds the blocks that a depth-first search comes back to while it is still below
// them. Every cycle has one, so they stand for loop headers where a pass keeps no dominator tree.
func BackEdgeTargets(f *ir.Function) (targets ir.BlockSet) {
	var finished ir.BlockSet
	ir.DepthFirst(f.Entry(), func(*ir.Block) bool { return true }, func(b *ir.Block) {
		for succ := range b.Succs() {
			if !finished.Has(succ) {
				targets.Add(succ)
			}
		}
		finished.Add(b)
	})
	return targets
}
