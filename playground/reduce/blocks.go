package reduce

// Edits of the control-flow graph.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// eachTerminator lists an edit for each terminator that suits. What the edit cuts off goes with it, unless the
// function has unreachable code already, which may be what the case needs.
func eachTerminator(m *ir.Module, suits func(*ir.Instr) bool, change func(*ir.Instr)) (list edits) {
	for _, f := range defined(m) {
		sweeps := !hasUnreachable(f)
		for b := range f.Blocks() {
			if in := b.Terminator(); suits(in) {
				list.add(func() {
					if in.IsErased() {
						return
					}
					if change(in); sweeps {
						edit.DeleteUnreachableBlocks(f)
					}
				})
			}
		}
	}
	return list
}

func hasUnreachable(f *ir.Function) bool { return len(f.PreOrder()) < f.NumBlocks() }

// earlyReturns ends the function at a block.
func earlyReturns(m *ir.Module) edits {
	suits := func(in *ir.Instr) bool {
		result := in.Function().ResultType()
		return in.NumSuccs() > 0 && !in.HasUses() && (result.IsVoid() || hasZero(result))
	}
	return eachTerminator(m, suits, func(in *ir.Instr) {
		for succ := range in.Succs() {
			edit.DropPhiEntries(succ, in.Block(), true)
		}
		var result ir.Value
		if t := in.Function().ResultType(); !t.IsVoid() {
			result = ir.Zero(t)
		}
		in.ReplaceWithNew(ir.NewRet(m.Context, result))
	})
}

// branchesTo makes each choice go one way. An invoke becomes a call.
func branchesTo(edge int) func(*ir.Module) edits {
	suits := func(in *ir.Instr) bool {
		if in.Op() == ir.Invoke {
			return edge == 0
		}
		return !in.IsUncondBr() && edge < in.NumSuccs() && !in.HasUses() && !in.Succ(edge).IsEHPad()
	}
	return func(m *ir.Module) edits {
		return eachTerminator(m, suits, func(in *ir.Instr) {
			if in.Op() == ir.Invoke {
				edit.InvokeToCall(in)
			} else {
				edit.BranchTo(in, in.Succ(edge), true)
			}
		})
	}
}

func switchCases(m *ir.Module) (list edits) {
	for in := range instrs(m) {
		if in.Op() != ir.Switch {
			continue
		}
		for i := range in.NumCases() {
			value, _ := in.Case(i)
			list.add(func() { edit.DropCase(in, in.FindCase(value)) })
		}
	}
	return list
}

func unreachableCode(m *ir.Module) (list edits) {
	for _, f := range defined(m) {
		if hasUnreachable(f) {
			list.add(func() { edit.DeleteUnreachableBlocks(f) })
		}
	}
	return list
}

func orphanBlocks(m *ir.Module) (list edits) {
	for _, f := range defined(m) {
		for b := range f.Blocks() {
			if !b.IsEntry() && b.NumPreds() == 0 {
				list.add(func() { edit.DeleteBlocks([]*ir.Block{b}, true) })
			}
		}
	}
	return list
}

// needlessBlocks joins a block to the only one before it, or takes out one that only jumps on.
func needlessBlocks(m *ir.Module) (list edits) {
	for _, f := range m.Functions() {
		for _, b := range slices.Collect(f.Blocks()) {
			canBypass := func() bool { return !b.IsEntry() && edit.IsForwarder(b) && b.Succ(0) != b }
			if pred := b.UniquePred(); pred != nil && pred.UniqueSucc() == b || canBypass() {
				list.add(func() {
					if !b.IsErased() && !(edit.CFG{}).MergeIntoPred(b) && canBypass() {
						edit.Bypass(b, nil)
					}
				})
			}
		}
	}
	return list
}

// blockOrder puts blocks in the order in which they are best read.
func blockOrder(m *ir.Module) (list edits) {
	for _, f := range defined(m) {
		list.add(func() {
			order := f.ReversePostOrder()
			for i, b := range order[1:] {
				b.MoveAfter(order[i])
			}
		})
	}
	return list
}
