package simplifycfg

// Exception handlers that do nothing, or the same as another.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// isIdleAfter reports whether the rest of a block only ends the lives of variables.
func isIdleAfter(in *ir.Instr) bool {
	for in = in.Next(); in.Intrinsic() == intrinsic.LifetimeEnd; {
		in = in.Next()
	}
	return in.IsTerminator()
}

// dropIdleLandingPads removes the landing pads that only pass their exception to a resume.
func (s *simplifier) dropIdleLandingPads(resume *ir.Instr) {
	b, exception := resume.Block(), ir.AsInstr(resume.Operand(0))
	isIdlePad := func(v ir.Value, in *ir.Block) bool {
		return ir.AsOp(v, ir.LandingPad) != nil && definedIn(v, in) && isIdleAfter(ir.AsInstr(v))
	}
	if isIdlePad(resume.Operand(0), b) {
		s.unwindPast(b)
		return
	}
	if exception == nil || exception.Op() != ir.Phi || exception.Block() != b || !isIdleAfter(b.FirstNonPhi().Prev()) {
		return
	}
	for _, pred := range distinctPreds(b) {
		if pred.Last().IsUncondBr() && isIdlePad(exception.IncomingFrom(pred), pred) {
			s.unwindPast(pred)
		}
	}
}

// unwindPast erases a pad, and lets the exceptions that came to it go to the caller.
func (s *simplifier) unwindPast(pad *ir.Block) {
	s.cx.Did(pad, "removed the handler %v: it only throws the exception on", pad)
	for _, pred := range distinctPreds(pad) {
		edit.DropUnwindEdge(pred)
	}
	edit.DeleteBlocks([]*ir.Block{pad}, true)
}

// dropIdleCleanup removes a cleanup funclet that does nothing, or joins it with the one that always follows.
func (s *simplifier) dropIdleCleanup(ret *ir.Instr) {
	b, pad, next := ret.Block(), ir.AsInstr(ret.Operand(0)), ret.UnwindDest()
	switch {
	case pad == nil:
	case next != nil && next.SinglePred() == b && next.First().Op() == ir.CleanupPad && next.First() != pad:
		s.cx.Did(next, "joined the cleanups %v and %v: one always follows the other", b, next)
		next.First().ReplaceWith(pad)
		ret.ReplaceWithNew(ir.NewBr(next))
	case pad.Block() != b || !pad.HasOneUse() || !isIdleAfter(pad):
	case next == nil:
		s.unwindPast(b)
	case !b.HasPhis() && next != b:
		s.cx.Did(b, "removed the cleanup %v: it does nothing", b)
		for pred := range b.Preds() {
			edit.CopyPhiEntries(next, pred, b)
		}
		ir.ReplaceAllUses(b, next)
		edit.DeleteBlocks([]*ir.Block{b}, true)
	}
}

// shareLandingPad sends the invokes of a pad that only jumps on to a twin that jumps to the same block.
func (s *simplifier) shareLandingPad(pad *ir.Instr) {
	b := pad.Block()
	succ := b.Succ(0)
	if succ.HasPhis() || b.HasPhis() {
		return
	}
	for twin := range succ.Preds() {
		if other := twin.First(); twin != b && other.SameComputation(pad) && other.Flags() == pad.Flags() && other.Next().IsUncondBr() {
			s.cx.Did(pad, "replaced the landing pad %v with %v, which does the same", b, twin)
			ir.ReplaceAllUses(b, twin)
			edit.MakeUnreachable(b.Last(), false)
			return
		}
	}
}

// indirect drops the targets of an indirectbr that are repeated, or whose address nothing has.
func (s *simplifier) indirect(br *ir.Instr) {
	var seen ir.BlockSet
	for edge := 0; edge < br.NumSuccs(); {
		if target := br.Succ(edge); target.Address() != nil && seen.Add(target) {
			edge++
		} else {
			s.cx.Did(br, "dropped an edge from %v to %v that the indirectbr does not need", br.Block(), target)
			edit.DropPhiEntries(target, br.Block(), false)
			br.RemoveOperand(edge + 1)
		}
	}
	choice := ir.AsOp(br.Operand(0), ir.Select)
	switch {
	case br.NumSuccs() == 0:
		replaceTerminator(br, ir.NewUnreachable(s.f.Module().Context))
	case br.NumSuccs() == 1:
		replaceTerminator(br, ir.NewBr(br.Succ(0)))
	case choice != nil:
		target := func(v ir.Value) *ir.Block {
			if c := ir.AsConst(v); c != nil && c.Kind() == ir.BlockAddressConst && c.Block().Function() == s.f && seen.Has(c.Block()) {
				return c.Block()
			}
			return nil
		}
		if x, y := target(choice.Operand(1)), target(choice.Operand(2)); x != nil && y != nil {
			s.cx.Did(br, "made the indirectbr a branch: %v chooses between two blocks", choice)
			retarget(br, ir.NewCondBr(choice.Operand(0), x, y))
		}
	}
}

// dropHandler removes a catchswitch's edges to a block. One that is left with no handler is skipped altogether.
func dropHandler(dispatch *ir.Instr, handler *ir.Block) {
	b, next := dispatch.Block(), dispatch.UnwindDest()
	if next == handler {
		edit.DropUnwindEdge(b)
		return
	}
	for edge := dispatch.NumSuccs() - 1; edge >= 0; edge-- {
		if dispatch.Succ(edge) == handler {
			dispatch.RemoveOperand(edge + 1)
		}
	}
	if left := dispatch.NumSuccs(); left > 1 || left == 1 && next == nil {
		return
	}
	if next != nil {
		ir.ReplaceAllUses(b, next)
	}
	for _, pred := range distinctPreds(b) {
		edit.DropUnwindEdge(pred)
	}
	dispatch.Erase()
	b.Append(ir.NewUnreachable(b.Type().Context()))
}
