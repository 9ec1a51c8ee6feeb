package simplifycfg

// Rewrites of two conditional branches that follow each other.

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

const (
	maxThreadedSize = 10 // instructions, beside the branch, that may be copied to skip a branch
	maxLiveBlocks   = 24 // blocks searched for a use of a threaded block's values
)

func (s *simplifier) joinWithEarlierBranch(br *ir.Instr) bool {
	limits := edit.FoldLimits{Bonus: s.BonusInstructions, IsFree: s.costs.IsFree, KeepPredictable: true}
	if !s.Speculate || !edit.FoldBranchIntoPred(br, limits) {
		return false
	}
	s.cx.Did(br, "joined the test in %v with the one before it: both can lead to the same block", br.Block())
	return true
}

// threadKnownCondition sends the predecessors that settle a branch straight to its target, through a copy of its block.
func (s *simplifier) threadKnownCondition(br *ir.Instr) (changed bool) {
	if s.KeepLoops && s.headers.Has(br.Block()) {
		return false // it would move the loop's back edge
	}
	for s.threadOnce(br) {
		changed = true
	}
	return changed
}

func (s *simplifier) threadOnce(br *ir.Instr) bool {
	b := br.Block()
	if phi := ir.AsOp(br.Operand(0), ir.Phi); phi != nil && phi.Block() == b && phi.NumOperands() == 1 {
		edit.FoldSingleEntryPhis(b)
		return true
	}
	settled, first := predsThatSettle(br)
	if first < 0 || !isSmallToCopy(b, s.cx.Setting("simplifycfg-max-small-block-size", maxThreadedSize)) {
		return false
	}
	live, ok := blocksNeeding(b)
	for _, edge := range [2]int{first, 1 - first} {
		preds, target := settled[edge], br.Succ(edge)
		if ok && len(preds) > 0 && target != b && !live.Has(target) && edit.CanSplitPreds(b, preds) && !slices.Contains(preds, b) {
			s.cx.Did(br, "sent %v straight on to %v: on that path %v is %v", preds[0], target, br.Operand(0), edge == 0)
			s.thread(br, preds, edge)
			return true
		}
	}
	return false
}

// predsThatSettle lists, for each edge of a branch, the predecessors after which it is sure to be taken.
// first is the edge for which one was found first, or -1.
func predsThatSettle(br *ir.Instr) (settled [2][]*ir.Block, first int) {
	b, condition, first := br.Block(), br.Operand(0), -1
	note := func(pred *ir.Block, holds bool) {
		edge := edgeWhen(holds)
		if !slices.Contains(settled[edge], pred) {
			settled[edge] = append(settled[edge], pred)
		}
		if first < 0 {
			first = edge
		}
	}
	if !definedIn(condition, b) {
		for pred := range b.Preds() {
			if last := pred.Last(); last.IsCondBr() && last.Operand(0) == condition && last.Succ(0) != last.Succ(1) {
				note(pred, last.Succ(0) == b)
			}
		}
	} else if phi := ir.AsOp(condition, ir.Phi); phi != nil {
		for v, pred := range phi.Incoming() {
			if n, ok := ir.AsInt(v); ok {
				note(pred, n.IsOne())
			}
		}
	}
	return settled, first
}

// edgeWhen is the edge that a conditional branch takes.
func edgeWhen(holds bool) int {
	if holds {
		return 0
	}
	return 1
}

func isSmallToCopy(b *ir.Block, limit int) bool {
	var hints []*ir.Instr
	size := 1
	for in := b.Last().Prev(); in != nil && in.Op() != ir.Phi; in = in.Prev() {
		if onlyServesAssume(in, hints) {
			hints = append(hints, in)
		} else {
			size++
		}
		if size > limit+1 || in.Op().IsEHPad() || !edit.CanDuplicate(in) {
			return false
		}
	}
	return true
}

// blocksNeeding finds the blocks from which a use of one of b's values is reached without passing b again.
func blocksNeeding(b *ir.Block) (live ir.BlockSet, ok bool) {
	var work []*ir.Block
	for in := range b.Instrs() {
		for user := range in.Users() {
			if user.Block() == b && user.Op() == ir.Phi {
				return live, false
			}
			work = append(work, user.Block())
		}
	}
	for size := 0; len(work) > 0; {
		next := work[len(work)-1]
		if work = work[:len(work)-1]; next == b || !live.Add(next) {
			continue
		}
		if size++; size > maxLiveBlocks {
			return live, false
		}
		work = slices.AppendSeq(work, next.Preds())
	}
	return live, true
}

func (s *simplifier) thread(br *ir.Instr, preds []*ir.Block, edge int) {
	b, target := br.Block(), br.Succ(edge)
	way := edit.CFG{}.SplitPreds(b, preds, ".critedge")
	way.SetName(target.Name() + ".critedge")
	s.f.InsertBlock(way, target)
	edit.CopyPhiEntries(target, way, b)
	copies := edit.Clones{}
	if !definedIn(br.Operand(0), b) {
		copies[br.Operand(0)] = s.f.Module().Bool(edge == 0)
	}
	for in := b.First(); in != br; in = in.Next() {
		if in.Op() == ir.Phi {
			copies[in] = in.IncomingFrom(way)
			continue
		}
		clone := copies.Instr(in)
		clone.InsertBefore(way.Last())
		clone.SetName(edit.Suffixed(in, ".c"))
		copies.Records(in, clone)
		if v := simplify.Instr(clone, facts.Query{}); v != nil {
			if copies[in] = v; !clone.MayHaveSideEffects() {
				clone.Erase()
			}
		}
	}
	edit.DropPhiEntries(b, way, false)
	way.Last().SetSucc(0, target)
	way.Last().SetLoc(br.Loc())
	edit.CFG{}.MergeIntoPred(way)
}

// absorbIntoPred merges a branch that is alone in its block with one before it that shares a target.
// Unlike joinWithEarlierBranch, it adds selects for that target's phis.
func (s *simplifier) absorbIntoPred(second *ir.Instr) bool {
	b := second.Block()
	if b.First() != second || second.Succ(0) == b || second.Succ(1) == b {
		return false
	}
	for pred := range b.Preds() {
		first := pred.Last()
		if !first.IsCondBr() {
			continue
		}
		skip := edgeWhen(first.Succ(0) != b)
		shared := first.Succ(skip)
		if edge := edgeWhen(second.Succ(0) == shared); second.Succ(edge) == shared && !cost.IsPredictable(first, skip) && countPhis(shared) <= maxSelects {
			s.cx.Did(second, "joined the test in %v with the one in %v: both can lead to %v", b, pred, shared)
			absorb(first, skip, second, edge)
			return true
		}
	}
	return false
}

// absorb makes first decide for both branches, given the edge by which each reaches the shared block.
func absorb(first *ir.Instr, firstEdge int, second *ir.Instr, secondEdge int) {
	pred, b, at := first.Block(), second.Block(), edit.Before(first)
	shared, other := second.Succ(secondEdge), second.Succ(1-secondEdge)
	takes := func(br *ir.Instr, edge int) ir.Value {
		if edge == 0 {
			return br.Operand(0)
		}
		return at.Not(br.Operand(0), br.Operand(0).Name()+".not")
	}
	x, y := takes(first, firstEdge), takes(second, secondEdge)
	first.SetOperand(0, at.ShortCircuit(ir.Or, x, y, "brmerge"))
	if u, v := odds(first, firstEdge), odds(second, secondEdge); first.BranchWeights() != nil || second.BranchWeights() != nil {
		first.SetBranchWeights([]uint64{u[0]*(v[0]+v[1]) + u[1]*v[0], u[1] * v[1]})
	}
	first.SetSucc(0, shared)
	first.SetSucc(1, other)
	for phi := range shared.Phis() {
		if early, late := phi.IncomingFrom(pred), phi.IncomingFrom(b); early != late {
			phi.SetIncomingFrom(pred, at.Select(x, early, late, early.Name()+".mux"))
		}
	}
	edit.CopyPhiEntries(other, pred, b)
}

// odds gives the weight of one edge of a branch, then of the other. Without a profile they are even.
func odds(br *ir.Instr, edge int) [2]uint64 {
	if weights := br.BranchWeights(); len(weights) == 2 {
		return [2]uint64{weights[edge], weights[1-edge]}
	}
	return [2]uint64{1, 1}
}

// mergeMirroredBranches turns "if a then (if b X else Y) else (if b Y else X)" into "if a != b Y else X".
func (s *simplifier) mergeMirroredBranches(br *ir.Instr) bool {
	b, left, right := br.Block(), br.Succ(0).First(), br.Succ(1).First()
	if !left.IsCondBr() || !right.IsCondBr() || left.Operand(0) != right.Operand(0) || left.Succ(0) != right.Succ(1) || left.Succ(1) != right.Succ(0) {
		return false
	}
	for target := range left.Succs() {
		if target.HasPhis() || target == b || target == left.Block() || target == right.Block() {
			return false
		}
	}
	s.cx.Did(br, "made one test of %v and %v: only whether they differ matters", br.Operand(0), left.Operand(0))
	if u, l, r := odds(br, 0), odds(left, 0), odds(right, 0); br.BranchWeights() != nil || left.BranchWeights() != nil || right.BranchWeights() != nil {
		br.SetBranchWeights([]uint64{u[0]*l[1] + u[1]*r[0], u[0]*l[0] + u[1]*r[1]})
	}
	br.SetOperand(0, edit.Before(br).Binary(ir.Xor, 0, br.Operand(0), left.Operand(0), ""))
	br.SetSucc(0, left.Succ(1))
	br.SetSucc(1, left.Succ(0))
	return true
}
