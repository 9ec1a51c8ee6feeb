// Package jumpthread skips tests whose outcome is known. If some predecessors of a block settle the branch
// that ends it, they get a copy of the block that jumps straight to the target. It never threads through a
// loop header, which would give the loop a second way in.
package jumpthread

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/ranges"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

const (
	copyBudget       = 6  // the cost of the instructions that may be copied to skip one test
	impliedLookback  = 3  // branches searched for one that settles another
	rewritesPerBlock = 64 // on average; stops threading that goes round a cycle with several ways in
	longBlock        = 100
)

// A threader's rewrites each report whether they changed the function.
type threader struct {
	f       *ir.Function
	cx      *passes.Context
	ranges  *ranges.Analysis
	aa      *alias.Analysis
	costs   cost.Model
	headers ir.BlockSet
	budget  int
	refused ir.BlockSet // blocks that a remark has already called too large
}

// Run threads the jumps of a function.
func Run(f *ir.Function, cx *passes.Context) {
	if f.Module().Target().BranchesDiverge() {
		cx.Missed(f, "nothing in %v is threaded: on a GPU, threads that part at a branch would meet again later", f)
		return
	}
	if f.NumBlocks() == 1 {
		return
	}
	t := &threader{f: f, cx: cx, ranges: ranges.For(f, &cx.Cache), aa: alias.Local(f, nil, &cx.Cache), costs: cost.For(f), headers: edit.BackEdgeTargets(f)}
	if t.budget = copyBudget; f.HasAttr(ir.AttrMinSize) {
		t.budget /= 2
	}
	t.budget = cx.Setting("jump-threading-threshold", t.budget)
	var neverRuns ir.BlockSet
	reachable := f.Reachable()
	for b := range f.Blocks() {
		if !reachable.Has(b) {
			neverRuns.Add(b)
		}
	}
	for fuel := rewritesPerBlock * f.NumInstrs(); fuel > 0; {
		before := f.Epoch()
		for b := range f.Blocks() {
			if neverRuns.Has(b) {
				continue
			}
			for fuel > 0 && (b.HasUses() || b.IsEntry()) && t.visit(b) {
				fuel--
			}
			t.removeIfIdle(b)
		}
		if f.Epoch() == before {
			return
		}
		t.ranges.Reset() // fewer paths meet now, so more may be known
	}
}

func (t *threader) removeIfIdle(b *ir.Block) {
	switch {
	case b.IsEntry():
	case b.FirstNonPhi().Type().IsToken(): // the rest of its funclet may outlive it, and needs the token
	case !b.HasUses():
		t.cx.Did(b, "deleted %v: no path leads to it", b)
		edit.DeleteBlocks([]*ir.Block{b}, false)
	case edit.IsForwarder(b) && !t.headers.Has(b) && !t.headers.Has(b.Succ(0)):
		edit.Bypass(b, func() { t.cx.Did(b, "went round %v: it only jumps to %v", b, b.Succ(0)) })
	}
}

func (t *threader) visit(b *ir.Block) bool {
	if t.absorbPred(b) || t.unfoldOwnSelect(b) {
		return true
	}
	last := b.Last()
	if !last.IsCondBr() && last.Op() != ir.Switch && (last.Op() != ir.IndirectBr || last.NumSuccs() == 0) {
		return false
	}
	if t.foldKnownTest(last) {
		return true
	}
	test := ir.AsInstr(last.Operand(0))
	if test == nil {
		return t.threadEdges(b)
	}
	if test.Op() == ir.Freeze && ir.AsInstr(test.Operand(0)) != nil {
		test = ir.AsInstr(test.Operand(0))
	}
	source := test
	if test.Op().IsCompare() && ir.IsConstant(test.Operand(1)) {
		if t.settleCompare(test, b) {
			return true
		}
		source = ir.AsInstr(test.Operand(0))
	}
	if t.unfoldPredSelect(b) || source != nil && source.Op() == ir.Load && t.exposeLoad(source) {
		return true
	}
	if test.Op() == ir.Phi && test.Block() == b && last.IsCondBr() {
		t.passWeightsBack(test)
	}
	if t.threadEdges(b) {
		return true
	}
	switch isOwn := test.Block() == b && last.IsCondBr(); {
	case isOwn && test.Op() == ir.Phi:
		return t.copyIntoJumpingPred(b)
	case isOwn && test.Op() == ir.Xor && test == last.Operand(0):
		return t.splitXor(test)
	}
	return last.IsCondBr() && t.foldImplied(last)
}

// absorbPred moves a block's only predecessor, if that leads nowhere else, into its start.
func (t *threader) absorbPred(b *ir.Block) bool {
	if !followsPred(b) {
		return false
	}
	pred := b.SinglePred()
	// A long block waits for the last of a chain, or it would be moved once for each link.
	if pred.Len() > longBlock && b.Last().IsUncondBr() && followsPred(b.Succ(0)) {
		return false
	}
	t.cx.Did(b, "merged %v into %v: one always follows the other", pred, b)
	edit.FoldSingleEntryPhis(b)
	b.Splice(pred.First(), pred.Last(), b.First())
	b.FirstUse().Instr().Erase()
	ir.ReplaceAllUses(pred, b)
	if pred.IsEntry() {
		t.f.InsertBlock(b, pred)
	}
	if t.headers.Has(pred) {
		t.headers.Add(b)
	}
	pred.Erase()
	t.ranges.ForgetBlock(b)
	return true
}

func followsPred(b *ir.Block) bool {
	pred := b.SinglePred()
	return pred != nil && pred != b && pred.Last().IsUncondBr() && b.Address() == nil && pred.Address() == nil
}

// foldKnownTest makes a jump of a terminator that tests a constant.
func (t *threader) foldKnownTest(last *ir.Instr) bool {
	if in := ir.AsInstr(last.Operand(0)); in != nil {
		if c := fold.Evaluate(in); c != nil {
			ir.ReplaceAllUses(in, c)
			if edit.IsDead(in) {
				in.Erase()
			}
		}
	}
	v := last.Operand(0)
	if frozen := ir.AsOp(v, ir.Freeze); frozen != nil && frozen.HasOneUse() && ir.IsUndefOrPoison(frozen.Operand(0)) {
		v = frozen.Operand(0)
	}
	target := targetFor(last, v)
	if ir.IsUndefOrPoison(v) {
		target = loneliestSucc(last)
	}
	if target != nil {
		t.cx.Did(last, "%v can only go on to %v", last.Block(), target)
		t.jumpTo(last, target, ir.IsUndefOrPoison(v))
	}
	return target != nil
}

// jumpTo replaces a terminator by a jump, and erases its test if that is left dead.
func (t *threader) jumpTo(last *ir.Instr, target *ir.Block, keepPhis bool) {
	test := ir.AsInstr(last.Operand(0))
	for succ := range last.Succs() {
		t.ranges.ForgetBlock(succ)
	}
	edit.BranchTo(last, target, keepPhis)
	if test != nil && !test.IsErased() && edit.IsDead(test) {
		edit.Salvage(test)
		test.Erase()
	}
}

// targetFor is where a terminator goes if it tests the constant v, or nil.
func targetFor(last *ir.Instr, v ir.Value) *ir.Block {
	switch c := ir.AsConst(v); {
	case c == nil:
	case c.Kind() == ir.BlockAddressConst && slices.Contains(slices.Collect(last.Succs()), c.Block()):
		return c.Block()
	case c.Kind() != ir.IntConst:
	case last.Op() == ir.Switch:
		return last.Succ(last.FindCase(c) + 1)
	case c.Int().IsZero():
		return last.Succ(1)
	default:
		return last.Succ(0)
	}
	return nil
}

// loneliestSucc is the successor with the fewest predecessors: the best to choose where any will do.
func loneliestSucc(last *ir.Instr) *ir.Block {
	return slices.MinFunc(slices.Collect(last.Succs()), func(x, y *ir.Block) int { return x.NumPreds() - y.NumPreds() })
}

// settleCompare folds a comparison with a constant that has the same outcome on every edge into b.
func (t *threader) settleCompare(compare *ir.Instr, b *ir.Block) bool {
	v, c := compare.Operand(0), compare.Operand(1).(ir.Constant)
	holds, decided := ranges.Declared(v).Decides(compare.Predicate(), c)
	if !decided && compare.Op() == ir.ICmp && c.Type().IsPointer() && ir.IsZero(c) && compare.Predicate().IsEquality() {
		holds, decided = compare.Predicate() == ir.NE, facts.Query{}.IsNonZero(v)
	}
	if !decided && (!definedIn(v, b) || ir.AsOp(v, ir.Phi) != nil) {
		holds, decided = t.ranges.DecidesOnEdges(compare.Predicate(), v, c, b)
	}
	if !decided || b.Last().Operand(0) != compare && !definedIn(b.Last().Operand(0), b) {
		return false
	}
	t.cx.Did(compare, "%v is %v on every way into %v", compare, holds, b)
	before := t.f.Epoch()
	replaceFrom(b, compare, t.f.Module().Bool(holds))
	return t.f.Epoch() != before
}

// replaceFrom puts a constant for a value that is known to equal it at the end of b, wherever that is sure to be reached.
func replaceFrom(b *ir.Block, v *ir.Instr, c ir.Constant) {
	if v.Block() == b {
		ir.ReplaceUsesIf(v, c, func(u *ir.Use) bool { return u.Instr().Block() != b })
	}
	b.Last().ReplaceOperand(v, c)
	for in := b.Last().Prev(); in != nil && in != v && in.Op() != ir.Phi && in.AlwaysContinues(); in = in.Prev() {
		in.ReplaceOperand(v, c)
	}
	if edit.IsDead(v) {
		edit.Salvage(v)
		v.Erase()
	}
}

// foldImplied settles a branch by one of the few that are sure to have run just before it.
func (t *threader) foldImplied(br *ir.Instr) bool {
	b, condition := br.Block(), br.Operand(0)
	if frozen := ir.AsOp(condition, ir.Freeze); frozen != nil && frozen.HasOneUse() {
		condition = frozen.Operand(0)
	}
	for range min(t.cx.Setting("jump-threading-implication-search-threshold", impliedLookback), t.f.NumBlocks()) {
		pred := b.SinglePred()
		if pred == nil || pred == br.Block() || !pred.Last().IsCondBr() {
			break
		}
		earlier, wasTrue := pred.Last().Operand(0), pred.Succ(0) == b
		holds, decided := facts.Implies(earlier, wasTrue, condition)
		if twin := ir.AsOp(earlier, ir.Freeze); twin != nil && twin.Operand(0) == condition && condition != br.Operand(0) {
			holds, decided = wasTrue, true // a second freeze may as well agree with the first
		}
		if decided {
			t.cx.Did(br, "%v is %v here: the branch in %v has settled it", condition, holds, pred)
			frozen := ir.AsOp(br.Operand(0), ir.Freeze)
			edit.BranchTo(br, targetFor(br, t.f.Module().Bool(holds)), false)
			if frozen != nil && !frozen.HasUses() {
				frozen.Erase()
			}
			return true
		}
		b = pred
	}
	return false
}

func definedIn(v ir.Value, b *ir.Block) bool {
	in := ir.AsInstr(v)
	return in != nil && in.Block() == b
}
