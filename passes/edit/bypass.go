package edit

// This file removes the blocks that only pass control on.

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
)

// maxNewPhiEntries bounds how much the phis of a successor may grow for the sake of one block less.
const maxNewPhiEntries = 1000

// IsForwarder reports whether a block holds nothing but phis and a plain branch.
func IsForwarder(b *ir.Block) bool { return b.FirstNonPhi().IsUncondBr() }

// Bypass makes the predecessors of a forwarder jump straight to its successor, and erases it. If one
// predecessor needs the block, to tell two of its edges apart, the block stays for that one alone.
// Bypass reports whether it changed anything. announce, if not nil, is called just before it does.
func Bypass(b *ir.Block, announce func()) bool {
	succ := b.Succ(0)
	if succ == b || b.IsEntry() {
		return false
	}
	stays, ok := predThatNeeds(b, succ)
	if !ok || !canDissolve(b, succ) {
		return false
	}
	if announce != nil {
		announce()
	}
	preds := slices.Collect(b.Preds())
	for phi := range succ.Phis() {
		spreadEntry(phi, b, preds, stays)
	}
	if hints := b.Last().Metadata(ir.MDLoop); hasLoopHints(b.Last()) {
		for _, pred := range preds {
			pred.Last().SetMetadata(ir.MDLoop, hints)
		}
	}
	isOnlyWayIn := succ.SinglePred() == b
	for phi := range b.Phis() {
		if isOnlyWayIn {
			phi.MoveBefore(succ.FirstNonPhi())
		} else {
			phi.Erase()
		}
	}
	if stays != nil {
		ir.ReplaceUsesIf(b, succ, func(u *ir.Use) bool { return u.Instr().Block() != stays })
		return true
	}
	if address := b.Address(); address != nil {
		ir.ReplaceAllUses(address, ir.BlockAddress(b.Function(), succ))
	}
	ir.ReplaceAllUses(b, succ)
	if succ.Name() == "" {
		succ.TakeName(b)
	}
	b.Erase()
	return true
}

// ValueOnEdge is what a value is on the edge from pred into b: for a phi of b its entry, else itself.
func ValueOnEdge(v ir.Value, pred, b *ir.Block) ir.Value {
	if phi := ir.AsOp(v, ir.Phi); phi != nil && phi.Block() == b {
		return phi.IncomingFrom(pred)
	}
	return v
}

// predThatNeeds looks for predecessors that reach succ both through b and directly, with different
// values for a phi. It fails unless there is none, or one that the others can leave behind.
func predThatNeeds(b, succ *ir.Block) (stays *ir.Block, ok bool) {
	if !succ.HasPhis() {
		return nil, true
	}
	var shared []*ir.Block
	for pred := range b.Preds() {
		if leadsTo(pred, succ) && !slices.Contains(shared, pred) {
			shared = append(shared, pred)
		}
	}
	clashes := func(pred *ir.Block) bool {
		for phi := range succ.Phis() {
			if agreedValue(phi.IncomingFrom(pred), ValueOnEdge(phi.IncomingFrom(b), pred, b)) == nil {
				return true
			}
		}
		return false
	}
	if !slices.ContainsFunc(shared, clashes) {
		return nil, true
	}
	ok = len(shared) == 1 && b.HasPhis() && b.UniquePred() == nil && CanSplitPreds(b, slices.Collect(b.Preds()))
	return shared[0], ok
}

func leadsTo(from, to *ir.Block) bool {
	for i := range from.NumSuccs() {
		if from.Succ(i) == to {
			return true
		}
	}
	return false
}

// agreedValue is a value that can stand for both of two, or nil.
func agreedValue(x, y ir.Value) ir.Value {
	yields := func(weak, strong ir.Value) bool {
		return ir.IsPoison(weak) || ir.IsUndefOrPoison(weak) && (facts.Query{}).NotPoison(strong)
	}
	switch {
	case x == y, yields(y, x):
		return x
	case yields(x, y):
		return y
	}
	return nil
}

// canDissolve reports whether the phis and the loop hints of b have somewhere to go.
func canDissolve(b, succ *ir.Block) bool {
	for pred := range b.Preds() {
		if hasLoopHints(b.Last()) && hasLoopHints(pred.Last()) && pred.Last().Metadata(ir.MDLoop) != b.Last().Metadata(ir.MDLoop) {
			return false
		}
	}
	if succ.SinglePred() == b {
		return true
	}
	for phi := range b.Phis() {
		for u := range phi.Uses() {
			if u.Instr().Op() != ir.Phi || u.Instr().Block() != succ || u.Block() != b {
				return false
			}
		}
	}
	growing := 0
	for phi := range succ.Phis() {
		if inner := ir.AsOp(phi.IncomingFrom(b), ir.Phi); inner == nil || inner.Block() != b {
			growing++
		}
	}
	return (b.NumPreds()-1)*growing <= maxNewPhiEntries
}

// hasLoopHints reports whether a branch's !llvm.loop says more than where the loop is in the source.
func hasLoopHints(br *ir.Instr) bool {
	node := br.Metadata(ir.MDLoop)
	for i := 1; node != nil && i < node.NumOperands(); i++ {
		if hint := node.NodeAt(i); hint == nil || hint.Class() != "DILocation" {
			return true
		}
	}
	return false
}

// spreadEntry replaces a phi's entry for b with one for each edge into b, but for those from stays.
func spreadEntry(phi *ir.Instr, b *ir.Block, preds []*ir.Block, stays *ir.Block) {
	through := phi.IncomingFrom(b)
	dropEntry(phi, slices.Index(phi.IncomingBlocks(), b))
	if inner := ir.AsOp(through, ir.Phi); inner != nil && inner.Block() == b {
		preds = inner.IncomingBlocks()
	}
	for _, pred := range preds {
		if pred == stays {
			continue
		}
		v := ValueOnEdge(through, pred, b)
		if direct := phi.IncomingFrom(pred); direct != nil && direct != v {
			v = agreedValue(direct, v)
			phi.SetIncomingFrom(pred, v)
		}
		phi.AddIncoming(v, pred)
	}
	if stays != nil {
		phi.AddIncoming(ValueOnEdge(through, stays, b), b)
	}
}
