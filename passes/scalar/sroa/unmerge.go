package sroa

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// An access through a phi or a select of addresses keeps all of them in memory. This file does the
// access on each side instead, and merges the values.

func (s *splitter) canUnmerge(merge *ir.Instr) bool {
	if merge.Op() == ir.Phi {
		return canLoadInPreds(merge)
	}
	for user := range merge.Users() {
		if user.Op() != ir.Load && user.Op() != ir.Store || user.IsVolatile() {
			return false
		}
		if s.PreserveCFG && !(canLoadEarly(user, 1) && canLoadEarly(user, 2)) {
			return false
		}
	}
	return true
}

// canLoadEarly reports whether an access through a select is a load that is harmless on one side,
// even when the other is chosen.
func canLoadEarly(access *ir.Instr, side int) bool {
	address := access.Address().(*ir.Instr).Operand(side)
	return access.Op() == ir.Load && access.IsSimple() && (facts.Query{}).At(access).SafeToLoad(address, access.Type(), access.Align())
}

func canLoadInPreds(phi *ir.Instr) bool {
	if !phi.HasUses() {
		return false
	}
	t, align, waiting := phi.FirstUse().Instr().Type(), uint64(1), phi.NumUses()
	for in := phi; waiting > 0; in = in.Next() {
		if in == nil || in.MayWriteMemory() {
			return false
		}
		if in.Op() == ir.Load && in.Address() == phi && in.IsSimple() && in.Type() == t {
			align, waiting = max(align, in.Align()), waiting-1
		}
	}
	// A load that the block is sure to reach may move up an edge that is always taken.
	isSure := true
	for in := phi; in.Op() != ir.Load || in.Address() != phi; in = in.Next() {
		isSure = isSure && in.AlwaysContinues()
	}
	for address, pred := range phi.Incoming() {
		end := pred.Last()
		if end == address || end.MayHaveSideEffects() || end.Op().IsEHPad() {
			return false
		}
		if !(isSure && end.NumSuccs() == 1) && !(facts.Query{}).At(end).SafeToLoad(address, t, align) {
			return false
		}
	}
	return true
}

func (s *splitter) unmerge(merge *ir.Instr) {
	if merge.IsErased() || !merge.HasUses() {
		return
	}
	s.cx.Did(merge, "the accesses through %v are now done on each address that it chooses from", merge)
	accesses := slices.Collect(merge.Users())
	if merge.Op() == ir.Phi {
		loadInPreds(merge, accesses)
	} else {
		for _, access := range accesses {
			s.accessBothSides(merge, access)
		}
	}
	merge.Erase()
}

func loadInPreds(phi *ir.Instr, loads []*ir.Instr) {
	first := slices.MinFunc(loads, func(a, b *ir.Instr) int { return int(a.Align()) - int(b.Align()) })
	values := edit.Before(phi).Add(ir.NewPhi(first.Type(), phi.NumOperands()), phi.Name()+".sroa.speculated")
	for address, pred := range phi.Incoming() {
		v := values.IncomingFrom(pred)
		if v == nil {
			v = edit.Before(pred.Last()).Add(ir.NewLoad(first.Type(), address, first.Align()), phi.Name()+".sroa.speculate.load."+pred.Name())
		}
		values.AddIncoming(v, pred)
	}
	for _, load := range loads {
		load.ReplaceWith(values)
	}
}

func (s *splitter) accessBothSides(choice, access *ir.Instr) {
	isEarly := [2]bool{canLoadEarly(access, 1), canLoadEarly(access, 2)}
	if isEarly[0] && isEarly[1] {
		b, name := edit.Before(access), access.Name()+".sroa.speculate"
		ifTrue := b.Add(ir.NewLoad(access.Type(), choice.Operand(1), access.Align()), name+".load.true")
		ifFalse := b.Add(ir.NewLoad(access.Type(), choice.Operand(2), access.Align()), name+".load.false")
		access.ReplaceWith(b.Select(choice.Operand(0), ifTrue, ifFalse, name+"d"))
		return
	}

	head := access.Block()
	tail := edit.CFG{Tree: s.tree}.SplitBefore(access, head.Name()+".cont")
	var values *ir.Instr
	if access.Op() == ir.Load {
		values = edit.Before(access).Add(ir.NewPhi(access.Type(), 2), "")
	}
	targets := [2]*ir.Block{tail, tail}
	for side, suffix := range [2]string{".then", ".else"} {
		home, clone := head, access.Clone()
		if isEarly[side] {
			clone.DropUBPromises()
		} else {
			home = head.Function().NewBlock(head.Name()+suffix, tail)
			edit.AtEnd(home).Add(ir.NewBr(tail), "").SetLoc(access.Loc())
			if targets[side] = home; s.tree.Reachable(head) {
				s.tree.SetIdom(home, head)
			}
		}
		clone.ReplaceOperand(choice, choice.Operand(1+side))
		edit.Before(home.Last()).Add(clone, access.Name()+suffix+".val")
		if values != nil {
			values.AddIncoming(clone, home)
		}
	}
	br := ir.NewCondBr(choice.Operand(0), targets[0], targets[1])
	br.CopyMetadata(choice, ir.MDProf)
	head.Last().ReplaceWithNew(br)
	if values != nil {
		values.TakeName(access)
		ir.ReplaceAllUses(access, values)
	}
	access.Erase()
}
