package edit

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// This file adds and removes edges. It keeps phis right, but no analysis.

// Distinct drops the repeats from a list of blocks, in place.
func Distinct(blocks []*ir.Block) []*ir.Block {
	var seen ir.BlockSet
	return slices.DeleteFunc(blocks, func(b *ir.Block) bool { return !seen.Add(b) })
}

// BranchTo replaces a br, switch or indirectbr with a branch along one of its edges, which it
// returns. keepTrivial is as for DropPhiEntries. The old condition is left, even if it is dead.
func BranchTo(terminator *ir.Instr, target *ir.Block, keepTrivial bool) *ir.Instr {
	kept := false
	for succ := range terminator.Succs() {
		if succ == target && !kept {
			kept = true
		} else {
			DropPhiEntries(succ, terminator.Block(), keepTrivial)
		}
	}
	br := ir.NewBr(target)
	br.CopyMetadata(terminator, ir.MDLoop, ir.MDAnnotation)
	terminator.ReplaceWithNew(br)
	return br
}

// KnownTarget is the block that a br, switch or indirectbr is sure to go to, because its condition
// is a constant or all its edges agree; else nil.
func KnownTarget(terminator *ir.Instr) *ir.Block {
	switch op := terminator.Op(); {
	case op != ir.Br && op != ir.Switch && op != ir.IndirectBr:
		return nil
	case terminator.Block().UniqueSucc() != nil:
		return terminator.Succ(0)
	}
	switch c := ir.AsConst(terminator.Operand(0)); {
	case c == nil:
	case c.Kind() == ir.IntConst && terminator.Op() == ir.Switch:
		return terminator.Succ(terminator.FindCase(c) + 1)
	case c.Kind() == ir.IntConst && c.Int().IsZero():
		return terminator.Succ(1)
	case c.Kind() == ir.IntConst:
		return terminator.Succ(0)
	case c.Kind() == ir.BlockAddressConst && slices.Contains(slices.Collect(terminator.Succs()), c.Block()):
		return c.Block()
	}
	return nil
}

// FoldTerminator simplifies how a block ends: a known target becomes a plain branch, a switch loses
// the cases that go to its default, and one with a single case becomes a comparison. It reports
// whether it changed anything. With eraseCondition, a condition that is left dead goes too.
func FoldTerminator(b *ir.Block, eraseCondition bool) bool {
	terminator := b.Last()
	if terminator.IsUncondBr() {
		return false
	}
	changed := terminator.Op() == ir.Switch && dropDefaultCases(terminator)
	target := KnownTarget(terminator)
	if target == nil && terminator.Op() == ir.Switch {
		target = onlyLiveTarget(terminator)
	}
	switch {
	case target != nil:
		// Dropping phi entries can replace the condition, so hold on to it through a use.
		holder := ir.NewUnary(ir.Freeze, terminator.Operand(0))
		BranchTo(terminator, target, false)
		condition := holder.Operand(0)
		if holder.Erase(); eraseCondition {
			EraseIfDead(condition)
		}
	case terminator.Op() == ir.Switch && terminator.NumCases() == 1:
		switchToBranch(terminator)
	default:
		return changed
	}
	return true
}

func dropDefaultCases(sw *ir.Instr) (changed bool) {
	for i := 0; i < sw.NumCases(); {
		if _, target := sw.Case(i); target != sw.Succ(0) {
			i++
			continue
		}
		if weights := sw.BranchWeights(); len(weights) == sw.NumSuccs() {
			weights[0] += weights[i+1]
			sw.SetBranchWeights(weights)
		}
		DropPhiEntries(sw.Succ(0), sw.Block(), false)
		sw.RemoveCase(i)
		changed = true
	}
	return changed
}

// onlyLiveTarget is where all the cases go, if the default is unreachable.
func onlyLiveTarget(sw *ir.Instr) *ir.Block {
	if sw.Succ(0).FirstNonPhi().Op() != ir.Unreachable {
		return nil
	}
	for i := 2; i < sw.NumSuccs(); i++ {
		if sw.Succ(i) != sw.Succ(1) {
			return nil
		}
	}
	return sw.Succ(1)
}

func switchToBranch(sw *ir.Instr) {
	value, target := sw.Case(0)
	br := ir.NewCondBr(Before(sw).Compare(ir.EQ, sw.Operand(0), value, "cond"), target, sw.Succ(0))
	br.CopyMetadata(sw, ir.MDMakeImplicit, ir.MDLoop)
	if weights := sw.BranchWeights(); len(weights) == 2 {
		br.SetBranchWeights([]uint64{weights[1], weights[0]})
	}
	sw.ReplaceWithNew(br)
}

// InvertBranch negates the condition of a branch and swaps its targets, so that it does the same.
func InvertBranch(br *ir.Instr) {
	if compare := ir.AsInstr(br.Operand(0)); compare != nil && compare.Op().IsCompare() && compare.HasOneUse() {
		compare.SetPredicate(compare.Predicate().Inverse())
	} else {
		br.SetOperand(0, Before(br).Not(br.Operand(0), br.Operand(0).Name()+".not"))
	}
	br.SwapSuccs()
}

// MakeUnreachable replaces an instruction, which is not a phi, and all after it with unreachable.
// keepTrivial is as for DropPhiEntries.
func MakeUnreachable(from *ir.Instr, keepTrivial bool) {
	b := from.Block()
	for succ := range b.Succs() {
		DropPhiEntries(succ, b, keepTrivial)
	}
	for b.Last() != from {
		for _, record := range b.Last().Records() {
			record.Erase()
		}
		b.Last().Erase()
	}
	from.ReplaceWithNew(ir.NewUnreachable(b.Type().Context()))
}

// MarkUnreachable says that an instruction is never reached, for a pass that may not change the
// control-flow graph: it stores through poison, which simplifycfg turns into unreachable.
func MarkUnreachable(at *ir.Instr) {
	cx := at.Type().Context()
	Before(at).Add(ir.NewStore(cx.Bool(true), ir.Poison(cx.Pointer(0)), 1), "")
}

// InvokeToCall replaces an invoke with a call and a branch to its normal target, and returns the call.
func InvokeToCall(invoke *ir.Instr) *ir.Instr {
	b, normal, spec := invoke.Block(), invoke.Succ(0), invoke.Spec()
	spec.Op, spec.Targets = ir.Call, nil
	call := spec.New()
	call.CopyMetadata(invoke)
	if weights := invoke.BranchWeights(); len(weights) == 2 {
		call.SetBranchWeights([]uint64{weights[0] + weights[1]})
	}
	unwind := invoke.UnwindDest()
	invoke.ReplaceWithNew(call)
	appendBranch(b, normal, call.Loc())
	DropPhiEntries(unwind, b, false)
	return call
}

// DeleteBlocks erases blocks that only each other lead to. keepTrivial is as for DropPhiEntries.
func DeleteBlocks(dead []*ir.Block, keepTrivial bool) {
	var isDead ir.BlockSet
	for _, b := range dead {
		isDead.Add(b)
	}
	for _, b := range dead {
		for succ := range b.Succs() {
			if !isDead.Has(succ) {
				DropPhiEntries(succ, b, keepTrivial)
			}
		}
		b.Last().Erase()
	}
	for _, b := range dead {
		b.Erase()
	}
}

// DeleteUnreachableBlocks erases the blocks that no path from the entry leads to, and reports
// whether there were any.
func DeleteUnreachableBlocks(f *ir.Function) bool {
	reachable := f.Reachable()
	dead := slices.DeleteFunc(slices.Collect(f.Blocks()), reachable.Has)
	DeleteBlocks(dead, false)
	return len(dead) > 0
}

// DropCase removes one case of a switch, and its entries in phis. The last case takes its place.
func DropCase(sw *ir.Instr, i int) {
	_, target := sw.Case(i)
	DropPhiEntries(target, sw.Block(), false)
	sw.RemoveCase(i)
}
