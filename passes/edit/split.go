// Package edit holds the utilities that any pass may call: edits of the control-flow graph, SSA
// update, promotion of memory, loop form, cloning and the removal of dead code.
package edit

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
)

// CFG edits a control-flow graph and keeps what it is given up to date. Its zero value keeps nothing.
type CFG struct {
	Tree  *dom.Tree
	Loops *analysis.LoopInfo // needs Tree
	LCSSA bool               // needs Loops
}

// InLoopForm returns the editor for a loop pass, which keeps everything.
func InLoopForm(loops *analysis.LoopInfo) CFG { return CFG{loops.DomTree(), loops, true} }

// SplitBefore moves an instruction and all after it to a new block, which it returns, and ends the
// old one with a branch there. The instruction is neither a phi nor an exception pad.
func (g CFG) SplitBefore(at *ir.Instr, name string) *ir.Block {
	upper := at.Block()
	lower := upper.Function().NewBlock(name, upper.Next())
	lower.Splice(at, upper.Last(), nil)
	appendBranch(upper, lower, at.Loc())
	for succ := range lower.Succs() {
		succ.ReplacePhiPred(upper, lower)
	}
	if g.Tree != nil {
		g.Tree.InsertBelow(upper, lower)
	}
	if g.Loops != nil {
		g.Loops.Place(lower, g.Loops.Of(upper))
	}
	return lower
}

func appendBranch(from, to *ir.Block, loc *ir.MDNode) *ir.Instr {
	br := ir.NewBr(to)
	br.SetLoc(loc)
	from.Append(br)
	return br
}

// CanSplitPreds reports whether a new block can take over the edges from these predecessors into b.
// An indirectbr jumps to an address, and only unwinding may lead to a funclet's pad. A landingpad is
// copied into the new block, so a phi must be able to merge the copies.
func CanSplitPreds(b *ir.Block, preds []*ir.Block) bool {
	isIndirect := func(pred *ir.Block) bool { return pred.Last().Op() == ir.IndirectBr }
	if b.IsEHPad() {
		pad := b.FirstNonPhi()
		return pad.Op() == ir.LandingPad && !(pad.Type().IsTokenLike() && pad.HasUses())
	}
	return !slices.ContainsFunc(preds, isIndirect)
}

// SplitPreds makes some predecessors of b, at least one, reach it through a new block, whose name
// is b's with a suffix. It returns that block, or nil if CanSplitPreds says no. If b is a landing
// pad, its other predecessors get a new block too, and the landingpad moves into both.
func (g CFG) SplitPreds(b *ir.Block, preds []*ir.Block, suffix string) *ir.Block {
	if !CanSplitPreds(b, preds) {
		return nil
	}
	first := g.interpose(b, preds, b.Name()+suffix, ".ph")
	pad := b.FirstNonPhi()
	if pad.Op() != ir.LandingPad {
		return first
	}
	others := slices.DeleteFunc(slices.Collect(b.Preds()), func(pred *ir.Block) bool { return pred == first })
	firstPad := pad.Clone().Named("lpad" + suffix)
	first.InsertAtTop(firstPad)
	if len(others) == 0 {
		pad.ReplaceWith(firstPad)
		return first
	}
	second := g.interpose(b, others, b.Name()+suffix+".split-lp", ".ph")
	secondPad := pad.Clone().Named("lpad" + suffix + ".split-lp")
	second.InsertAtTop(secondPad)
	if pad.HasUses() {
		merged := ir.NewPhi(pad.Type(), 2).Named("lpad.phi")
		merged.InsertBefore(pad)
		merged.AddIncoming(firstPad, first)
		merged.AddIncoming(secondPad, second)
		ir.ReplaceAllUses(pad, merged)
	}
	pad.Erase()
	return first
}

// interpose puts a new block on all edges from preds to b.
func (g CFG) interpose(b *ir.Block, preds []*ir.Block, name, phiSuffix string) *ir.Block {
	middle := b.Function().NewBlock(name, b)
	br := appendBranch(middle, b, b.FirstNonPhi().Loc())
	var moved ir.BlockSet
	for _, pred := range preds {
		if moved.Add(pred) {
			pred.Last().ReplaceOperand(b, middle)
		}
	}
	g.recordInterposed(middle)

	type entry struct {
		value ir.Value
		from  *ir.Block
	}
	entries := make([]entry, 0, 4)
	for phi := range b.Phis() {
		entries = entries[:0]
		for i := phi.NumOperands() - 1; i >= 0; i-- {
			if from := phi.IncomingBlock(i); moved.Has(from) {
				entries = append(entries, entry{phi.Operand(i), from})
				dropEntry(phi, i)
			}
		}
		differs := func(e entry) bool { return e.value != entries[0].value }
		if !slices.ContainsFunc(entries, differs) && !(g.LCSSA && g.isExit(middle)) {
			phi.AddIncoming(entries[0].value, middle)
			continue
		}
		merged := ir.NewPhi(phi.Type(), len(preds))
		for _, e := range entries {
			merged.AddIncoming(e.value, e.from)
		}
		merged.Named(phi.Name() + phiSuffix).InsertBefore(br)
		phi.AddIncoming(merged, middle)
	}
	return middle
}

// recordInterposed adds to the analyses a block that has taken over edges into its only successor.
func (g CFG) recordInterposed(middle *ir.Block) {
	if g.Tree != nil {
		g.Tree.InsertAbove(middle)
	}
	if g.Loops == nil || !g.Tree.Reachable(middle) {
		return
	}
	// The block is in the innermost loop that holds its successor and one of its predecessors.
	succ := middle.Succ(0)
	var home *analysis.Loop
	for pred := range middle.Preds() {
		if shared := analysis.CommonLoop(g.Loops.Of(pred), g.Loops.Of(succ)); shared.Depth() > home.Depth() {
			home = shared
		}
	}
	g.Loops.Place(middle, home)
	if home == nil || home.Header() != succ {
		return
	}
	if g.Tree.Dominates(middle, succ) {
		home.SetHeader(middle)
		return
	}
	// The block is a latch now, and a loop's hints go on its latches.
	for pred := range middle.Preds() {
		if hints := pred.Last().Metadata(ir.MDLoop); hints != nil && g.Loops.Of(pred) == home {
			middle.Last().SetMetadata(ir.MDLoop, hints)
			pred.Last().SetMetadata(ir.MDLoop, nil)
		}
	}
}

// isExit reports whether some loop is left on the way to b.
func (g CFG) isExit(b *ir.Block) bool {
	for pred := range b.Preds() {
		if l := g.Loops.Of(pred); l != nil && !l.Contains(b) {
			return true
		}
	}
	return false
}

// IsCritical reports whether an edge leaves a block with several successors for one with several
// predecessors, so that no block runs on that edge alone.
func IsCritical(terminator *ir.Instr, edge int) bool {
	return terminator.NumSuccs() > 1 && terminator.Succ(edge).SinglePred() == nil
}

// SplitEdge puts a new block on one edge, and returns it. It returns nil if the edge leaves an
// indirectbr or leads to an exception pad. In loop form, exits stay dedicated.
func (g CFG) SplitEdge(terminator *ir.Instr, edge int) *ir.Block {
	from, to := terminator.Block(), terminator.Succ(edge)
	if terminator.Op() == ir.IndirectBr || to.IsEHPad() {
		return nil
	}
	middle := from.Function().NewBlock(from.Name()+"."+to.Name()+"_crit_edge", from.Next())
	appendBranch(middle, to, terminator.Loc())
	terminator.SetSucc(edge, middle)
	for phi := range to.Phis() {
		phi.SetIncomingBlock(slices.Index(phi.IncomingBlocks(), from), middle)
	}
	g.recordInterposed(middle)
	if g.LCSSA && g.isExit(middle) {
		g.closeExit(middle)
		for l := g.Loops.Of(from); l != nil && !l.Contains(to); l = l.Parent() {
			isStranger := func(pred *ir.Block) bool { return pred != middle && !l.Contains(pred) }
			if !slices.ContainsFunc(slices.Collect(to.Preds()), isStranger) {
				g.dedicateExit(l, to, "split")
			}
		}
	}
	return middle
}

// closeExit gives a new exit block, which has one predecessor and one successor, the LCSSA phis
// for the values that flow through it.
func (g CFG) closeExit(exit *ir.Block) {
	for phi := range exit.Succ(0).Phis() {
		v := phi.IncomingFrom(exit)
		closing := ir.NewPhi(v.Type(), 1).Named("split")
		closing.AddIncoming(v, exit.SinglePred())
		closing.InsertBefore(exit.Last())
		phi.SetIncomingFrom(exit, closing)
	}
}

// MergeIntoPred appends a block to its predecessor, if each is the other's only neighbour, and
// reports whether it did.
func (g CFG) MergeIntoPred(b *ir.Block) bool {
	pred := b.UniquePred()
	if pred == nil || pred == b || pred.UniqueSucc() != b || b.Address() != nil {
		return false
	}
	if op := pred.Last().Op(); op != ir.Br && op != ir.Switch && op != ir.IndirectBr {
		return false
	}
	FoldSingleEntryPhis(b)
	pred.Last().Erase()
	for succ := range b.Succs() {
		succ.ReplacePhiPred(b, pred)
	}
	pred.Splice(b.First(), b.Last(), nil)
	if pred.Name() == "" {
		pred.TakeName(b)
	}
	g.Forget(b)
	b.Erase()
	return true
}

// Forget takes out of the analyses a block that is about to be erased. Its immediate dominator
// inherits the blocks that it dominated.
func (g CFG) Forget(b *ir.Block) {
	if g.Loops != nil {
		g.Loops.Place(b, nil)
	}
	if g.Tree != nil {
		g.Tree.Remove(b)
	}
}
