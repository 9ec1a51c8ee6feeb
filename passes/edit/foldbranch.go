package edit

import (
	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// FoldLimits bounds the work that FoldBranchIntoPred may make unconditional.
type FoldLimits struct {
	// Bonus is how many instructions, besides the condition, may be copied into predecessors.
	Bonus int
	// IsFree, if not nil, picks out the instructions that cost nothing.
	IsFree func(*ir.Instr) bool
	// KeepPredictable leaves alone a branch that the profile says nearly always skips the second test.
	KeepPredictable bool
}

// FoldBranchIntoPred turns "if a goto X; if b goto X" into "if a || b goto X", given the second
// branch. It copies that branch's block into one predecessor, which then no longer leads to it, and
// reports whether it did. It keeps no analysis.
func FoldBranchIntoPred(br *ir.Instr, limits FoldLimits) bool {
	b := br.Block()
	condition := ir.AsInstr(br.Operand(0))
	if condition == nil || condition.Block() != b || !condition.HasOneUse() || br.Succ(0) == b || br.Succ(1) == b || br.Succ(0) == br.Succ(1) {
		return false
	}
	if op := condition.Op(); !op.IsCompare() && !op.IsBinary() && op != ir.Select && op != ir.Trunc {
		return false
	}
	var preds []*ir.Block
	for pred := range b.Preds() {
		if sharesTarget(pred.Last(), br, limits) {
			preds = append(preds, pred)
		}
	}
	if len(preds) == 0 || !isCheapToCopy(b, condition, len(preds), limits) {
		return false
	}
	mergeBranches(preds[0].Last(), br)
	return true
}

// edgeAvoiding is the edge of a conditional branch that does not lead to b.
func edgeAvoiding(br *ir.Instr, b *ir.Block) int {
	if br.Succ(0) == b {
		return 1
	}
	return 0
}

func sharesTarget(first, second *ir.Instr, limits FoldLimits) bool {
	if !first.IsCondBr() {
		return false
	}
	edge := edgeAvoiding(first, second.Block())
	shared := first.Succ(edge)
	if shared != second.Succ(0) && shared != second.Succ(1) {
		return false
	}
	for phi := range shared.Phis() {
		if phi.IncomingFrom(first.Block()) != phi.IncomingFrom(second.Block()) {
			return false
		}
	}
	if isDearToJoin(first, second) {
		return false
	}
	return !limits.KeepPredictable || !cost.IsPredictable(first, edge)
}

// isDearToJoin reports whether one test for both branches would be larger than two, where size is all that counts.
// An "and" of the conditions as they are still pays.
func isDearToJoin(first, second *ir.Instr) bool {
	f := first.Function()
	if !f.HasAttr(ir.AttrMinSize) || !f.Module().Target().LogicIsDear() {
		return false
	}
	edge, test := edgeAvoiding(first, second.Block()), ir.AsInstr(first.Operand(0))
	isOr := first.Succ(edge) == second.Succ(0)
	needsNot := first.Succ(edge) != second.Succ(edge) && (test == nil || !test.Op().IsCompare() || !test.HasOneUse())
	return isOr || needsNot
}

func isCheapToCopy(b *ir.Block, condition *ir.Instr, copies int, limits FoldLimits) bool {
	for in := b.First(); in != b.Last(); in = in.Next() {
		if !(facts.Query{}).SafeToSpeculate(in) {
			return false
		}
		for u := range in.Uses() {
			if u.Block() != b {
				return false // it would need a new phi
			}
		}
	}
	spent, budget := 0, limits.Bonus
	for in := b.First(); in != b.Last(); in = in.Next() {
		if in == condition {
			continue
		}
		if in.Type().IsVector() || in.NumOperands() > 0 && in.Operand(0).Type().IsVector() {
			budget = 2 * limits.Bonus // vector code gains more from having no branches
		}
		if limits.IsFree == nil || !limits.IsFree(in) {
			spent += copies
		}
	}
	return spent <= budget
}

func mergeBranches(first, second *ir.Instr) {
	pred, b := first.Block(), second.Block()
	if shared := edgeAvoiding(first, b); first.Succ(shared) != second.Succ(shared) {
		InvertBranch(first)
	}
	shared := edgeAvoiding(first, b)
	onward := second.Succ(1 - shared)

	copies := Clones{}
	for in := b.First(); in != second; in = in.Next() {
		clone := copies.Instr(in)
		clone.InsertBefore(first)
		clone.DropUBPromises()
		if in.Loc() != first.Loc() {
			DropLoc(clone)
		}
		if name := in.Name(); name != "" {
			clone.TakeName(in)
			in.SetName(name + ".old")
		}
	}
	for phi := range onward.Phis() {
		phi.AddIncoming(copies.Of(phi.IncomingFrom(b)), pred)
	}
	first.SetSucc(1-shared, onward)
	first.CopyMetadata(second, ir.MDLoop)
	first.SetBranchWeights(mergedWeights(first.BranchWeights(), second.BranchWeights(), shared))

	op := [2]ir.Opcode{ir.Or, ir.And}[shared]
	joined := Before(first).ShortCircuit(op, first.Operand(0), copies.Of(second.Operand(0)), "or.cond")
	if choice := ir.AsOp(joined, ir.Select); choice != nil {
		choice.CopyMetadata(first, ir.MDProf)
	}
	first.SetOperand(0, joined)
}

// ShortCircuit is Logical, but gives a plain and or or where y can be poison only when x is.
func (b Builder) ShortCircuit(op ir.Opcode, x, y ir.Value, name string) ir.Value {
	if facts.ImpliesPoison(y, x) {
		return b.Binary(op, 0, x, y, name)
	}
	return b.Logical(op, x, y, name)
}

// CanDuplicate reports whether some of the paths through an instruction may run a copy of it instead.
func CanDuplicate(in *ir.Instr) bool {
	if in.IsCall() && (in.HasFnAttr(ir.AttrNoDuplicate) || in.HasFnAttr(ir.AttrConvergent)) {
		return false
	}
	if in.Intrinsic() == intrinsic.CoroSuspend {
		return false // its save can name only one place to resume at
	}
	if in.Op() == ir.Invoke && in.Intrinsic() == intrinsic.ExperimentalGCStatepoint && in.UnwindDest().FirstNonPhi().HasUses() {
		return false // its landing pad stands for its token, and can stand for only one
	}
	if in.Type().IsTokenLike() || in.Op() == ir.Alloca {
		for user := range in.Users() {
			if user.Block() != in.Block() && (in.Type().IsTokenLike() || user.IsLifetimeMarker()) {
				return false // no phi may merge the copies
			}
		}
	}
	return true
}

// mergedWeights gives the odds of the merged branch, whose shared edge is taken if either test takes it.
func mergedWeights(first, second []uint64, shared int) []uint64 {
	if len(first) != 2 && len(second) != 2 {
		return nil
	}
	if len(first) != 2 {
		first = []uint64{1, 1}
	}
	if len(second) != 2 {
		second = []uint64{1, 1}
	}
	merged := make([]uint64, 2)
	merged[shared] = first[shared]*(second[0]+second[1]) + first[1-shared]*second[shared]
	merged[1-shared] = first[1-shared] * second[1-shared]
	return merged
}
