// Package simplifycfg tidies a control-flow graph. It visits each block, applies the first of many
// small rewrites that fits how the block starts or ends, and goes round until none fits anywhere.
package simplifycfg

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// Options choose the rewrites. Some lose information that other passes use, so pipelines leave them for late.
type Options struct {
	BonusInstructions      int  // how many instructions may be copied to join two branches
	KeepLoops              bool // keep the empty blocks that give a loop its shape
	SimplifyBranches       bool // rewrite conditional branches at all
	Speculate              bool // run cheap code unconditionally to save a branch
	SpeculateUnpredictable bool // pay more to save a branch that is marked !unpredictable
	Hoist                  bool // move what successors start with into their predecessor
	Sink                   bool // move what predecessors end with into their successor
	ForwardSwitchValue     bool // in a phi, use the value switched on in place of its case's constant
	SwitchToCompare        bool // make a switch over one range a comparison
	SwitchToArithmetic     bool // compute the constant that a switch chooses
	SwitchToTable          bool // load the constant that a switch chooses from a table
}

// maxRounds stops rewrites that undo each other. Real functions settle in a few rounds.
const maxRounds = 1000

// A simplifier's rewrites each report whether they changed the function.
type simplifier struct {
	Options
	f       *ir.Function
	cx      *passes.Context
	costs   cost.Model
	headers ir.BlockSet // the targets of back edges
}

// Run simplifies a function.
func Run(f *ir.Function, cx *passes.Context, options Options) {
	if f.HasAttr(ir.AttrOptForFuzzing) {
		options.SimplifyBranches, options.Speculate = false, false // a fuzzer steers by branches
	}
	s := &simplifier{Options: options, f: f, cx: cx, costs: cost.For(f)}
	edit.PruneUnreachable(f, cx)
	if f.NumBlocks() > 2 { // two exits need a branch before them
		s.mergeExits(ir.Ret)
		s.mergeExits(ir.Resume)
	}
	if !s.settle() || !edit.PruneUnreachable(f, cx) {
		return
	}
	for range maxRounds {
		if changed := s.settle(); !edit.PruneUnreachable(f, cx) && !changed {
			return
		}
	}
}

func (s *simplifier) settle() bool {
	s.headers = edit.BackEdgeTargets(s.f)
	start := s.f.Epoch()
	var settled *ir.Block // it and the blocks after it have been visited since the last change
	for range maxRounds {
		before := s.f.Epoch()
		for b := s.f.Entry(); b != nil && (b != settled || s.f.Epoch() != before); {
			next, epoch := b.Next(), s.f.Epoch()
			for again := 0; again < maxRounds && s.visit(b); again++ {
			}
			if s.f.Epoch() != epoch {
				settled = next
			}
			if b = next; b != nil && b.IsErased() {
				break // the next round takes up the rest
			}
		}
		if s.f.Epoch() == before {
			break
		}
	}
	return s.f.Epoch() != start
}

// visit rewrites around one block, and reports whether to look at it again at once.
func (s *simplifier) visit(b *ir.Block) bool {
	if !b.HasUses() && !b.IsEntry() || b.SinglePred() == b {
		s.cx.Did(b, "deleted %v: no path leads to it", b)
		edit.DeleteBlocks([]*ir.Block{b}, false)
		return false
	}
	edit.FoldTerminator(b, true)
	edit.MergeEqualPhis(b)
	if s.dropUndefinedEdge(b) {
		return true
	}
	if s.mergeIntoPred(b) || s.Sink && (s.sink(b) || s.mergeInvokes(b)) || s.Speculate && s.flattenIf(b) {
		return false
	}
	switch last := b.Last(); {
	case last.IsCondBr():
		return s.SimplifyBranches && s.conditional(last)
	case last.Op() == ir.Switch:
		return s.multiway(last)
	case last.Op() == ir.Br:
		s.jump(last)
	case last.Op() == ir.Unreachable:
		s.deadEnd(b)
	case last.Op() == ir.Resume:
		s.dropIdleLandingPads(last)
	case last.Op() == ir.CleanupRet:
		s.dropIdleCleanup(last)
	case last.Op() == ir.IndirectBr:
		s.indirect(last)
	}
	return false
}

func (s *simplifier) mergeIntoPred(b *ir.Block) bool {
	pred := b.UniquePred()
	if pred == nil || pred == b || pred.UniqueSucc() != b || b.Address() != nil {
		return false
	}
	if op := pred.Last().Op(); op != ir.Br && op != ir.Switch {
		return false
	}
	s.cx.Did(b, "merged %v into %v: one always follows the other", b, pred)
	return edit.CFG{}.MergeIntoPred(b)
}

func (s *simplifier) jump(br *ir.Instr) {
	b, succ := br.Block(), br.Succ(0)
	switch first := b.FirstNonPhi(); {
	case first == br:
		shapesLoop := s.KeepLoops && !b.HasOneUse() && (s.headers.Has(b) || s.headers.Has(succ))
		if !shapesLoop {
			edit.Bypass(b, func() { s.cx.Did(b, "went round %v: it only jumps to %v", b, succ) })
		}
	case first.Op() == ir.ICmp:
		s.compareAfterSwitch(first)
	case first.Op() == ir.LandingPad && first.Next() == br:
		s.shareLandingPad(first)
	}
}

func (s *simplifier) conditional(br *ir.Instr) bool {
	if s.mergeCaseTests(br) {
		return true
	}
	if s.chainToSwitch(br) {
		return false
	}
	return s.foldImplied(br) || s.joinWithEarlierBranch(br) || s.shortenArms(br) || s.threadKnownCondition(br) ||
		s.absorbIntoPred(br) || s.mergeConditionalStores(br) || s.mergeMirroredBranches(br)
}

func (s *simplifier) multiway(sw *ir.Instr) bool {
	return s.mergeCaseTests(sw) || s.switchOnSelect(sw) || s.SwitchToCompare && s.switchToRangeTest(sw) ||
		s.dropImpossibleCases(sw) || s.switchOnThreeWayCompare(sw) || s.switchToSelect(sw) ||
		s.ForwardSwitchValue && s.forwardSwitchValue(sw) ||
		(s.SwitchToArithmetic || s.SwitchToTable) && s.switchToLookup(sw) ||
		s.switchOnExponent(sw) || s.packCases(sw) || s.hoist(sw) || s.mergeEqualArms(sw) || s.switchOnMinimum(sw)
}

// shortenArms moves code out of the blocks that only a branch leads to.
func (s *simplifier) shortenArms(br *ir.Instr) bool {
	if br.Succ(0).HasOneUse() && br.Succ(1).HasOneUse() {
		return s.hoist(br)
	}
	for edge := range 2 {
		if arm := br.Succ(edge); arm.HasOneUse() && arm.Last().IsUncondBr() && arm.Succ(0) == br.Succ(1-edge) {
			return s.Speculate && s.speculateArm(br, edge)
		}
	}
	return false
}

func (s *simplifier) foldImplied(br *ir.Instr) bool {
	holds, decided := facts.Query{}.At(br).ImpliedByBranch(br.Operand(0))
	if decided {
		s.cx.Did(br, "%v is %v here: the branch that leads to %v has settled it", br.Operand(0), holds, br.Block())
		setCondition(br, s.f.Module().Bool(holds))
	}
	return decided
}

// mergeExits gives a function one block that ends with ret, or with resume.
func (s *simplifier) mergeExits(op ir.Opcode) {
	if exits := edit.MovableExits(s.f, op); len(exits) > 1 {
		common := edit.MergeExits(exits, "common."+op.String(), "common."+op.String()+".op", exits[0].Block())
		s.cx.Did(common, "gave %v blocks one shared %v, in %v", len(exits), op, common)
	}
}

// setCondition changes what a terminator tests, and erases the old test if that is left dead.
func setCondition(terminator *ir.Instr, v ir.Value) {
	old := terminator.Operand(0)
	terminator.SetOperand(0, v)
	edit.EraseIfDead(old)
}

// replaceTerminator swaps a br, switch or indirectbr for a new terminator. The phis are left to the caller.
func replaceTerminator(old, fresh *ir.Instr) {
	tested := old.Operand(0)
	fresh.CopyMetadata(old, ir.MDLoop, ir.MDAnnotation)
	old.ReplaceWithNew(fresh)
	edit.EraseIfDead(tested)
}

// retarget swaps a terminator for one that leads to some of the same blocks, along any number of edges.
func retarget(old, fresh *ir.Instr) {
	b, surplus := old.Block(), map[*ir.Block]int{}
	for succ := range old.Succs() {
		surplus[succ]++
	}
	for succ := range fresh.Succs() {
		if surplus[succ]--; surplus[succ] < 0 {
			edit.CopyPhiEntries(succ, b, b)
		}
	}
	for succ := range old.Succs() {
		if surplus[succ]--; surplus[succ] >= 0 {
			edit.DropPhiEntries(succ, b, true)
		}
	}
	lost := slices.Collect(old.Succs())
	replaceTerminator(old, fresh)
	for _, succ := range edit.Distinct(lost) {
		if succ.HasOneUse() && succ.SinglePred() != succ {
			edit.FoldSingleEntryPhis(succ)
		}
	}
}

func distinctPreds(b *ir.Block) []*ir.Block { return edit.Distinct(slices.Collect(b.Preds())) }

// isDeadEnd reports whether a block does nothing but say that it is never reached.
func isDeadEnd(b *ir.Block) bool { return b.FirstNonPhi().Op() == ir.Unreachable }

// phisAgree reports whether the phis of b get the same values from two predecessors.
func phisAgree(b, x, y *ir.Block) bool {
	for phi := range b.Phis() {
		if phi.IncomingFrom(x) != phi.IncomingFrom(y) {
			return false
		}
	}
	return true
}

// selectLike chooses between two values as a branch chooses between its edges, with the same profile.
func selectLike(br *ir.Instr, x, y ir.Value, flags ir.Flags, name string) ir.Value {
	in := ir.NewSelect(br.Operand(0), x, y)
	in.SetFlags(flags)
	in.CopyMetadata(br, ir.MDProf, ir.MDUnpredictable)
	return edit.Before(br).Value(in, name)
}
