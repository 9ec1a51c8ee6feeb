package jumpthread

// Choosing the edges to thread, and copying a block for them.

import (
	"math"
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// maxPhis is the most phis that a copied block may have, since each may need a search of the whole function.
const maxPhis = 76

// A route says where control goes on to after one predecessor. A nil target means that any would do.
type route struct {
	pred, target *ir.Block
	value        ir.Constant
}

// predsOf lists a block's predecessors once each, in the order of its phis if it has any.
func predsOf(b *ir.Block) []*ir.Block {
	if b.HasPhis() {
		return edit.Distinct(slices.Clone(b.First().IncomingBlocks()))
	}
	return edit.Distinct(slices.Collect(b.Preds()))
}

func (t *threader) routesThrough(b *ir.Block) (routes []route) {
	for _, pred := range predsOf(b) {
		c := t.valueAfter(b.Last().Operand(0), pred, b)
		if c == nil || pred.Last().Op() == ir.IndirectBr {
			continue
		}
		if target := targetFor(b.Last(), c); target != nil || ir.IsUndefOrPoison(c) {
			routes = append(routes, route{pred, target, c})
		}
	}
	return routes
}

func (t *threader) threadEdges(b *ir.Block) bool {
	if t.headers.Has(b) {
		return false
	}
	routes, last := t.routesThrough(b), b.Last()
	if len(routes) == 0 {
		return last.IsCondBr() && t.threadThroughTwo(b)
	}
	if first := routes[0]; len(routes) == b.NumPreds() && first.target != nil && !slices.ContainsFunc(routes, func(r route) bool { return r.target != first.target }) {
		t.cx.Did(last, "%v always goes on to %v: every way into it settles %v", b, first.target, last.Operand(0))
		test := ir.AsInstr(last.Operand(0))
		t.jumpTo(last, first.target, true)
		b.Last().SetMetadata(ir.MDLoop, nil) // as in LLVM
		if test != nil && !test.IsErased() && !slices.ContainsFunc(routes, func(r route) bool { return r.value != first.value }) {
			replaceFrom(b, test, first.value)
		}
		return true
	}
	routes = slices.DeleteFunc(routes, func(r route) bool { return r.target != nil && t.headers.Has(r.target) })
	var preds []*ir.Block
	target := mostPopular(routes, last)
	for _, r := range routes {
		if r.target == target {
			preds = append(preds, r.pred)
		}
	}
	if target == nil {
		target = loneliestSucc(last)
	}
	if len(preds) == 0 || target == b || t.headers.Has(target) || !t.canCopy(b, 0) {
		return false
	}
	t.cx.Did(last, "sent %v straight on to %v: on that path the test of %v in %v is settled", preds[0], target, last.Operand(0), b)
	t.thread(t.gather(b, preds), b, target)
	return true
}

// mostPopular is the target of the most routes, or nil if none has one.
func mostPopular(routes []route, last *ir.Instr) (best *ir.Block) {
	votes := map[*ir.Block]int{}
	for _, r := range routes {
		if r.target != nil {
			votes[r.target]++
		}
	}
	for succ := range last.Succs() {
		if votes[succ] > votes[best] {
			best = succ
		}
	}
	return best
}

// copyCost is the size of a block's body, less what skipping its terminator saves. It stops counting past the budget.
func (t *threader) copyCost(b *ir.Block) int {
	const never = math.MaxInt32 / 2
	size, phis := 0, 0
	if b.Last().Op() != ir.Br {
		size = -copyBudget
	}
	for in := b.First(); !in.IsTerminator() && size <= t.budget; in = in.Next() {
		switch callee := in.CalledFunction(); {
		case in.Op() == ir.Phi:
			phis++
		case in.Op().IsEHPad(), !edit.CanDuplicate(in):
			return never
		case t.costs.IsFree(in):
		case in.Op() != ir.Call:
			size++
		case callee != nil && callee.IsIntrinsic():
			size += 2
		default:
			size += 4
		}
	}
	if phis > t.cx.Setting("jump-threading-phi-threshold", maxPhis) {
		return never
	}
	return max(size, 0)
}

// canCopy reports whether a block fits the budget, of which some is spent.
func (t *threader) canCopy(b *ir.Block, spent int) bool {
	fits := spent+t.copyCost(b) <= t.budget
	if !fits && t.refused.Add(b) {
		t.cx.Missed(b.Last(), "the test in %v stays, though some paths know more about it: the block is too large to copy, or must not be", b)
	}
	return fits
}

// gather returns one block through which all these predecessors reach b.
func (t *threader) gather(b *ir.Block, preds []*ir.Block) *ir.Block {
	edges := 0
	for pred := range b.Preds() {
		if pred == preds[0] {
			edges++
		}
	}
	if len(preds) == 1 && edges == 1 {
		return preds[0]
	}
	return edit.CFG{}.SplitPreds(b, preds, ".thr_comm")
}

// thread gives pred a copy of b that jumps to target.
func (t *threader) thread(pred, b, target *ir.Block) {
	jump := ir.NewBr(target)
	jump.SetLoc(b.Last().Loc())
	t.tidy(t.copyFor(pred, b, jump))
}

// copyFor makes pred, which has one edge to b, go to a copy of b instead. The copy ends with end, or if that is nil as b does.
func (t *threader) copyFor(pred, b *ir.Block, end *ir.Instr) *ir.Block {
	twin, copies := t.f.NewBlock(edit.Suffixed(b, ".thread"), pred.Next()), edit.Clones{}
	for in := range b.Instrs() {
		clone := end
		switch {
		case in.Op() == ir.Phi:
			clone = ir.NewPhi(in.Type(), 1) // its entry may be a value of b, which repair will see to
			clone.AddIncoming(in.IncomingFrom(pred), pred)
			copies[in] = clone
		case !in.IsTerminator() || end == nil:
			clone = copies.Instr(in)
		}
		twin.Append(clone)
		clone.SetName(in.Name())
		copies.Records(in, clone)
	}
	edit.RenewScopes(slices.Collect(twin.Instrs()), "thread")
	pred.Last().ReplaceOperand(b, twin)
	t.repair(b, twin, copies)
	edit.DropPhiEntries(b, pred, true) // last, since it erases the phis if pred was the only way in
	return twin
}

// repair tells the code after b that twin now defines copies of its values.
func (t *threader) repair(b, twin *ir.Block, copies edit.Clones) {
	for succ := range twin.Succs() {
		for phi := range succ.Phis() {
			phi.AddIncoming(copies.Of(phi.IncomingFrom(b)), twin)
		}
	}
	for in := range b.Instrs() {
		var outside []*ir.Use
		for u := range in.Uses() {
			if u.Block() != b {
				outside = append(outside, u)
			}
		}
		if copies[in] == nil || len(outside) == 0 && len(ir.RecordsOf(in)) == 0 {
			continue
		}
		ssa := edit.NewSSA(in.Type(), in.Name())
		ssa.Define(b, in)
		ssa.Define(twin, copies[in])
		for _, u := range slices.Backward(outside) {
			ssa.Rewrite(u)
		}
		ssa.RewriteRecords(in)
	}
	t.ranges.ForgetBlock(b)
	for succ := range b.Succs() {
		t.ranges.ForgetBlock(succ)
	}
}

// tidy simplifies a block's instructions, and erases those that are dead.
func (t *threader) tidy(b *ir.Block) {
	for in := range b.Instrs() {
		if in.IsTerminator() || edit.EraseIfDead(in) {
			continue
		}
		if v := simplify.Instr(in, facts.Query{}); v != nil && v != in {
			ir.ReplaceAllUses(in, v)
			edit.EraseIfDead(in)
		}
	}
}

// threadThroughTwo handles a branch that is settled on one edge into its only predecessor, by copying both blocks.
func (t *threader) threadThroughTwo(b *ir.Block) bool {
	middle := b.SinglePred()
	if middle == nil || !middle.Last().IsCondBr() || middle.HasOneUse() || t.headers.Has(middle) || slices.Contains(slices.Collect(middle.Succs()), middle) {
		return false
	}
	var settling [2][]*ir.Block // for false and for true
	for first := range middle.Preds() {
		if n, ok := ir.AsInt(t.valueAfterTwo(b.Last().Operand(0), first, middle, b)); ok && first.Last().Op() != ir.IndirectBr {
			settling[n.Uint64()] = append(settling[n.Uint64()], first)
		}
	}
	outcome := slices.IndexFunc(settling[:], func(firsts []*ir.Block) bool { return len(firsts) == 1 })
	if outcome < 0 {
		return false
	}
	first, target := settling[outcome][0], b.Succ(1-outcome)
	if target == b || t.headers.Has(b) || t.headers.Has(target) || !t.canCopy(b, t.copyCost(middle)) {
		return false
	}
	t.cx.Did(b.Last(), "gave %v copies of %v and %v that go straight on to %v", first, middle, b, target)
	twin := t.copyFor(first, middle, nil)
	twin.MoveAfter(middle)
	t.tidy(twin)
	t.tidy(middle)
	t.thread(twin, b, target)
	return true
}

// copyIntoJumpingPred lets a predecessor that only jumps to b branch on its own entry of the phi that b tests.
func (t *threader) copyIntoJumpingPred(b *ir.Block) bool {
	for _, pred := range predsOf(b) {
		if pred.Last().IsUncondBr() {
			return t.copyInto([]*ir.Block{pred}, b)
		}
	}
	return false
}

// copyInto appends a copy of b, with its branch, to some of its predecessors.
func (t *threader) copyInto(preds []*ir.Block, b *ir.Block) bool {
	if t.headers.Has(b) || slices.Contains(slices.Collect(b.Succs()), b) || !edit.CanSplitPreds(b, preds) || !t.canCopy(b, 0) {
		return false
	}
	t.cx.Did(b.Last(), "copied the branch of %v into %v, where more is known about %v", b, preds[0], b.Last().Operand(0))
	pred := t.gather(b, preds)
	twin := t.copyFor(pred, b, nil)
	for in := range twin.Instrs() {
		if v := simplify.Instr(in, facts.Query{}); v != nil && v != in && !in.MayHaveSideEffects() {
			in.ReplaceWith(v)
		}
	}
	edit.CFG{}.MergeIntoPred(twin)
	return true
}

// splitXor handles a branch on "x xor y" where some predecessors settle one operand.
func (t *threader) splitXor(xor *ir.Instr) bool {
	b := xor.Block()
	if ir.IsConstant(xor.Operand(0)) || ir.IsConstant(xor.Operand(1)) || !b.HasPhis() {
		return false
	}
	for side := range 2 {
		var settling [2][]*ir.Block
		for _, pred := range predsOf(b) {
			if n, ok := ir.AsInt(t.valueAfter(xor.Operand(side), pred, b)); ok {
				settling[n.Uint64()] = append(settling[n.Uint64()], pred)
			}
		}
		preds, holds := settling[0], len(settling[1]) > len(settling[0])
		if holds {
			preds = settling[1]
		}
		switch {
		case len(preds) == 0:
			continue
		case len(preds) < len(predsOf(b)):
			return t.copyInto(preds, b)
		}
		t.cx.Did(xor, "%v is %v on every way into %v", xor.Operand(side), holds, b)
		if xor.SetOperand(side, t.f.Module().Bool(holds)); !holds && xor.Operand(1-side) != xor {
			xor.ReplaceWith(xor.Operand(1 - side))
		}
		return true
	}
	return false
}
