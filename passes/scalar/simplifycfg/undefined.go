package simplifycfg

// A correct program never takes an edge that leads to undefined behaviour, so such edges can go.

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// dropUndefinedEdge removes an edge on which a phi gets a null or an undef that the block cannot survive.
func (s *simplifier) dropUndefinedEdge(b *ir.Block) bool {
	for phi := range b.Phis() {
		for v, pred := range phi.Incoming() {
			last := pred.Last()
			if last.Op() != ir.Br && last.Op() != ir.Switch || !leadsToUndefined(v, phi) {
				continue
			}
			s.cx.Did(phi, "removed the edge from %v to %v: there %v is %v, and using that is undefined behaviour", pred, b, phi, v)
			if last.Op() == ir.Br {
				neverBranchTo(last, b)
				return true
			}
			end := s.newDeadEnd("unreachable", b)
			for edge := range last.NumSuccs() {
				if last.Succ(edge) == b {
					edit.DropPhiEntries(b, pred, false)
					last.SetSucc(edge, end)
				}
			}
			return true
		}
	}
	return false
}

func (s *simplifier) newDeadEnd(name string, before *ir.Block) *ir.Block {
	end := s.f.NewBlock(name, before)
	end.Append(ir.NewUnreachable(s.f.Module().Context))
	return end
}

// neverBranchTo removes a branch's edges to a block. What the condition must then be is kept as an assumption.
func neverBranchTo(br *ir.Instr, b *ir.Block) {
	if br.Block().UniqueSucc() == b {
		condition := br.Operand(0)
		edit.MakeUnreachable(br, false)
		edit.EraseIfDead(condition)
		return
	}
	at, holds, target := edit.Before(br), br.Operand(0), br.Succ(0)
	if target == b {
		holds, target = at.Not(holds, ""), br.Succ(1)
	}
	at.Intrinsic(intrinsic.Assume, nil, []ir.Value{holds}, "")
	edit.BranchTo(br, target, false)
}

// leadsToUndefined reports whether it is undefined behaviour, later in its block, for an instruction to give v.
func leadsToUndefined(v ir.Value, in *ir.Instr) bool {
	if !ir.IsZero(v) && !ir.IsUndefOrPoison(v) {
		return false
	}
	isMoved := false // the pointer may no longer be null
	for {
		use := firstFussyUse(in)
		if use == nil || !alwaysReaches(in, use.Instr()) {
			return false
		}
		if in = use.Instr(); in.Op() != ir.GetElementPtr {
			return rejects(use, ir.IsUndefOrPoison(v), isMoved)
		}
		if use.Index() != 0 || in.Type().IsVector() {
			return false
		}
		// An inbounds step from null is null or poison.
		if !ir.HasAllZeroIndices(in) && (!in.Has(ir.InBounds) || in.Function().NullIsValid(in.Type().AddrSpace())) {
			isMoved = true
		}
	}
}

// firstFussyUse is the newest use in the same block by an instruction that some values make undefined.
func firstFussyUse(in *ir.Instr) *ir.Use {
	for u := range in.Uses() {
		switch op := u.Instr().Op(); {
		case u.Instr().Block() != in.Block():
		case op == ir.GetElementPtr, op == ir.Ret, op == ir.Load, op == ir.Store, op.IsCall(), op.IsIntDivRem():
			return u
		}
	}
	return nil
}

func alwaysReaches(from, to *ir.Instr) bool {
	in := from.Next()
	for in != nil && in != to && in.AlwaysContinues() {
		in = in.Next()
	}
	return in == to
}

// rejects reports whether it is undefined behaviour for an operand to be undef, or else zero.
func rejects(u *ir.Use, isUndef, isMoved bool) bool {
	user, t := u.Instr(), u.Value().Type()
	nullIsInvalid := t.IsPointer() && !user.Function().NullIsValid(t.AddrSpace())
	switch op := user.Op(); {
	case op.IsIntDivRem():
		return u.Index() == 1
	case op == ir.Load, op == ir.Store:
		return !user.IsVolatile() && user.Address() == u.Value() && nullIsInvalid
	case op == ir.Ret:
		result := user.Function().Attrs().Ret
		return result.Has(ir.AttrNoUndef) && (isUndef || result.Has(ir.AttrNonNull) && !isMoved)
	case user.Intrinsic() == intrinsic.Assume:
		return u.Index() == 0
	case u.IsCallee():
		return isUndef || nullIsInvalid
	case u.Index() >= user.NumArgs():
		return false
	case isUndef:
		return facts.MustBeDefined(user, u.Index())
	}
	return nullIsInvalid && !isMoved && (user.HasArgAttr(u.Index(), ir.AttrDereferenceable) ||
		user.HasArgAttr(u.Index(), ir.AttrNonNull) && user.HasArgAttr(u.Index(), ir.AttrNoUndef))
}

// deadEnd erases what is sure to run into an unreachable, and then the edges to it.
func (s *simplifier) deadEnd(b *ir.Block) {
	for in := b.Last().Prev(); in != nil && runsOn(in); in = b.Last().Prev() {
		if in.Op().IsEHPad() && !edgesCanGo(b) {
			return
		}
		in.Erase()
	}
	if b.First() != b.Last() || b.IsEntry() {
		return
	}
	for _, pred := range distinctPreds(b) {
		before := s.f.Epoch()
		switch last := pred.Last(); {
		case last.Op() == ir.Br:
			neverBranchTo(last, b)
		case last.Op() == ir.Switch:
			removeCases(last, func(_ *ir.Const, target *ir.Block) bool { return target == b })
		case last.Op() == ir.CatchSwitch:
			dropHandler(last, b)
		case last.Op() == ir.CleanupRet:
			edit.MakeUnreachable(last, false)
		case last.Op() == ir.Invoke && last.UnwindDest() == b:
			call := edit.InvokeToCall(last)
			if attrs := call.Attrs(); !call.HasFnAttr(ir.AttrNoUnwind) {
				attrs.Fn = attrs.Fn.With(ir.Attr{Kind: ir.AttrNoUnwind})
				call.SetAttrs(attrs)
			}
		}
		if s.f.Epoch() != before {
			s.cx.Did(b, "removed the way from %v to %v, which ends in unreachable", pred, b)
		}
	}
	if !b.HasUses() {
		b.Erase()
	}
}

// runsOn reports whether control is sure to pass an instruction, and nothing outside can have seen it do so.
func runsOn(in *ir.Instr) bool {
	if in.Op() == ir.CatchPad {
		return in.Function().Extra(ir.Personality).Name() == "ProcessCLRException" // others may run a constructor
	}
	return in.AlwaysContinues() && !in.IsVolatile()
}

// edgesCanGo reports whether every edge to an exception pad can be removed, so that the pad can go.
func edgesCanGo(pad *ir.Block) bool {
	for user := range pad.Users() {
		if next := user.UnwindDest(); user.Op() == ir.CatchSwitch && next != nil && next != pad && (next.HasPhis() || user.Block().HasPhis()) {
			return false
		}
	}
	return true
}

// removeCases deletes the chosen cases of a switch with their phi entries, and reports whether there were any.
func removeCases(sw *ir.Instr, chosen func(value *ir.Const, target *ir.Block) bool) bool {
	var doomed []*ir.Const
	for i := range sw.NumCases() {
		if value, target := sw.Case(i); chosen(value, target) {
			doomed = append(doomed, value)
		}
	}
	for _, value := range doomed {
		i := sw.FindCase(value)
		edit.DropPhiEntries(sw.Succ(i+1), sw.Block(), false)
		sw.RemoveCase(i)
	}
	return len(doomed) > 0
}
