package edit

// This file finds the places that control never passes, and cuts off what lies behind them.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
)

// PruneUnreachable walks a function from its entry. It ends a block at undefined behaviour or after a
// call that never returns, drops the edges that cannot be taken, and then erases the blocks that it
// did not reach. It reports whether it changed anything. cx may be nil.
func PruneUnreachable(f *ir.Function, cx *passes.Context) bool {
	before := f.Epoch()
	var reached ir.BlockSet
	reached.Add(f.Entry())
	start := max(before, f.Module().GlobalsEpoch())
	scans := analysis.Scratch[deadEndScans](&cx.Cache)
	scannedAt := (*scans)[f]
	visited := 0
	for work := append(make([]*ir.Block, 0, 32), f.Entry()); len(work) > 0; visited++ {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if max(b.Epoch(), f.Module().GlobalsEpoch()) >= scannedAt {
			cutAtDeadEnd(b, cx)
		}
		if b.Last().Op() == ir.Invoke {
			pruneInvoke(b.Last(), cx)
		}
		if !b.Last().IsUncondBr() {
			if target := KnownTarget(b.Last()); target != nil {
				cx.Did(b.Last(), "%v can only go on to %v", b, target)
			}
			FoldTerminator(b, true)
		}
		for succ := range b.Succs() {
			if reached.Add(succ) {
				work = append(work, succ)
			}
		}
	}
	if *scans == nil {
		*scans = deadEndScans{}
	}
	(*scans)[f] = start + 1
	if visited == f.NumBlocks() {
		return f.Epoch() != before
	}
	dead := slices.DeleteFunc(slices.Collect(f.Blocks()), reached.Has)
	for _, b := range dead {
		cx.Did(b, "deleted %v: no path leads to it", b)
	}
	DeleteBlocks(dead, false)
	return f.Epoch() != before
}

// deadEndScans holds a time for each function. A block that is older, as are all attributes, has been found to have no dead end.
type deadEndScans map[*ir.Function]ir.Epoch

func cutAtDeadEnd(b *ir.Block, cx *passes.Context) {
	for in := range b.Instrs() {
		switch {
		case in.Op() != ir.Store && !in.IsCall():
		case isUndefinedToRun(in):
			cx.Did(in, "ended %v at %v: running that would be undefined behaviour", b, in)
			MakeUnreachable(in, false)
			return
		case in.Op() == ir.Call && in.HasFnAttr(ir.AttrNoReturn) && !in.Has(ir.MustTail):
			if in.Next().Op() != ir.Unreachable {
				cx.Did(in, "deleted what follows the call of %v, which never returns", in.Callee())
				MakeUnreachable(in.Next(), false)
			}
			return
		}
	}
}

func isUndefinedToRun(in *ir.Instr) bool {
	isInvalid := func(p ir.Value) bool {
		return ir.IsUndefOrPoison(p) || ir.IsZero(p) && !in.Function().NullIsValid(p.Type().AddrSpace())
	}
	switch in.Op() {
	case ir.Store:
		return !in.IsVolatile() && isInvalid(in.Address())
	case ir.Call, ir.Invoke:
		if in.Intrinsic() == intrinsic.Assume {
			return ir.IsZero(in.Operand(0)) || ir.IsUndefOrPoison(in.Operand(0))
		}
		return isInvalid(in.Callee())
	}
	return false
}

func pruneInvoke(invoke *ir.Instr, cx *passes.Context) {
	b, f := invoke.Block(), invoke.Function()
	if normal := invoke.Succ(0); invoke.HasFnAttr(ir.AttrNoReturn) && normal.First().Op() != ir.Unreachable {
		cx.Did(invoke, "%v never returns, so %v does not go on to %v", invoke.Callee(), b, normal)
		end := f.NewBlock(normal.Name()+".unreachable", normal)
		end.Append(ir.NewUnreachable(b.Type().Context()))
		DropPhiEntries(normal, b, false)
		invoke.SetSucc(0, end)
	}
	if invoke.HasFnAttr(ir.AttrNoUnwind) && !catchesHardwareFaults(f) {
		cx.Did(invoke, "made the invoke of %v a call: it never throws", invoke.Callee())
		if call := InvokeToCall(invoke); !call.HasUses() && !call.MayHaveSideEffects() {
			call.Erase()
		}
	}
}

// catchesHardwareFaults reports whether a function's handlers catch more than nounwind rules out.
func catchesHardwareFaults(f *ir.Function) bool {
	if f.Module().Flag("eh-asynch") != nil {
		return true
	}
	switch ir.StripPointerCasts(f.Extra(ir.Personality)).Name() {
	case "_except_handler3", "_except_handler4", "__C_specific_handler":
		return true
	}
	return false
}

// DropUnwindEdge makes a block that unwinds to another unwind to the caller instead. It returns what
// takes the place of the block's terminator: a call, a cleanupret or a catchswitch.
func DropUnwindEdge(b *ir.Block) *ir.Instr {
	old := b.Last()
	if old.Op() == ir.Invoke {
		return InvokeToCall(old)
	}
	DropPhiEntries(old.UnwindDest(), b, false)
	fresh := ir.NewInstr(old.Op(), old.Type(), slices.Delete(old.OperandValues(), 1, 2)...)
	old.ReplaceWithNew(fresh)
	return fresh
}
