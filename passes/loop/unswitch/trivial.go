package unswitch

// An invariant test that leaves the loop before anything has happened can be made before the loop.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// hoistExits follows the path from the header for as long as it is certain and has no effects.
func (u *unswitcher) hoistExits() (changed bool) {
	var seen ir.BlockSet
	for b := u.loop.Header(); u.Loops.Of(b) == u.loop && seen.Add(b); b = b.Succ(0) {
		test := b.Last()
		if test.IsUncondBr() || slices.ContainsFunc(slices.Collect(b.Instrs()), cannotBeSkipped) {
			break
		}
		if !(test.IsCondBr() && u.hoistBranch(test) || test.Op() == ir.Switch && u.hoistCases(test)) {
			break
		}
		if changed = true; !b.Last().IsUncondBr() {
			break
		}
	}
	return changed
}

// cannotBeSkipped counts a token too, since an exit may use that without a phi.
func cannotBeSkipped(in *ir.Instr) bool {
	return in.MayHaveSideEffects() || in.Type().IsTokenLike() && in.HasUses()
}

// canLeaveEarly reports whether an edge is an exit that takes no value of the loop with it.
func (u *unswitcher) canLeaveEarly(from, to *ir.Block) bool {
	for phi := range to.Phis() {
		if !u.loop.IsInvariant(phi.IncomingFrom(from)) {
			return false
		}
	}
	return !u.loop.Contains(to)
}

func (u *unswitcher) hoistBranch(br *ir.Instr) bool {
	b, c := br.Block(), u.invariantsIn(br.Operand(0))
	leavesIf := !u.loop.Contains(br.Succ(0))
	exit, onward := br.Succ(0), br.Succ(1)
	if !leavesIf {
		exit, onward = onward, exit
	}
	if len(c.parts) == 0 || !c.isWhole && c.decides != leavesIf || !u.canLeaveEarly(b, exit) {
		return false
	}
	u.cx.Did(br, "%v does not change in the loop, so the exit that %v takes on it is now taken before the loop", c.parts[0], b)
	u.prepareToChange()
	fork, preheader := u.splitPreheader()
	target := u.entranceFrom(fork, b, exit, c.isWhole && exit.UniquePred() != nil, 1)
	if c.isWhole {
		hoisted := br.Clone()
		hoisted.ReplaceOperand(exit, target)
		hoisted.ReplaceOperand(onward, preheader)
		hoisted.SetMetadata(ir.MDLoop, nil)
		fork.Last().ReplaceWithNew(hoisted)
		edit.BranchTo(br, onward, true)
	} else {
		u.branchOnParts(fork, c, target, preheader)
	}
	u.nest.RecomputeTree()
	replaceWhere(c.parts, !leavesIf, u.loop.Contains)
	return true
}

// entranceFrom prepares for the fork to have some edges to where b's edge to an exit leads, and returns
// their target. That is the exit itself if the loop is to stop using it; else the exit is split, to
// stay dedicated.
func (u *unswitcher) entranceFrom(fork, b, exit *ir.Block, takesOver bool, edges int) *ir.Block {
	target := exit
	if !takesOver {
		target = u.SplitBefore(exit.FirstNonPhi(), exit.Name()+".split")
	}
	for phi := range exit.Phis() {
		merged := phi
		if !takesOver {
			merged = ir.NewPhi(phi.Type(), 2).Named(phi.Name() + ".split")
			merged.InsertBefore(target.FirstNonPhi())
			ir.ReplaceAllUses(phi, merged)
		}
		for range edges {
			merged.AddIncoming(phi.IncomingFrom(b), fork)
		}
		if !takesOver {
			merged.AddIncoming(phi, exit)
		}
	}
	return target
}

func (u *unswitcher) hoistCases(sw *ir.Instr) bool {
	b := sw.Block()
	succs := slices.Collect(sw.Succs())
	var exits []*ir.Block
	for _, succ := range succs {
		if u.canLeaveEarly(b, succ) && succ.FirstNonPhi().Op() != ir.Unreachable && !slices.Contains(exits, succ) {
			exits = append(exits, succ)
		}
	}
	if len(exits) == 0 || !u.invariantsIn(sw.Operand(0)).isWhole {
		return false
	}
	u.cx.Did(sw, "%v does not change in the loop, so the cases of %v that leave it are now tested before it", sw.Operand(0), b)
	u.prepareToChange()
	fork, preheader := u.splitPreheader()
	targets := map[*ir.Block]*ir.Block{}
	for _, exit := range exits {
		edges := len(slices.DeleteFunc(slices.Clone(succs), func(succ *ir.Block) bool { return succ != exit }))
		targets[exit] = u.entranceFrom(fork, b, exit, exit.UniquePred() != nil, edges)
	}
	hoisted := ir.NewSwitch(sw.Operand(0), cmp.Or(targets[succs[0]], preheader))
	for _, leaves := range [2]bool{true, false} {
		for i := range sw.NumCases() {
			if v, to := sw.Case(i); leaves == (targets[to] != nil) && (leaves || targets[succs[0]] != nil) {
				hoisted.AddCase(v, cmp.Or(targets[to], preheader))
			}
		}
	}
	fork.Last().ReplaceWithNew(hoisted)

	for i := sw.NumCases() - 1; i >= 0; i-- {
		if _, to := sw.Case(i); targets[to] != nil {
			edit.DropPhiEntries(to, b, true)
			sw.RemoveCase(i)
		}
	}
	if last := sw.NumCases() - 1; targets[succs[0]] != nil { // one of the cases is now sure to match
		edit.DropPhiEntries(succs[0], b, true)
		sw.SetSucc(0, sw.Succ(last+1))
		sw.RemoveCase(last)
	}
	if b.UniqueSucc() != nil {
		edit.BranchTo(sw, sw.Succ(0), true)
	}
	u.nest.RecomputeTree()
	return true
}
