package simplifycfg

// If-conversion: the cheap arms of a branch run unconditionally, and selects choose among their results.

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

const (
	maxSelects     = 3              // that one branch may become
	flattenBudget  = 4 * cost.Basic // for both arms of an if
	armBudget      = 2 * cost.Basic // for an arm that shares its successor with other paths
	storeLookback  = 9              // instructions searched for an earlier access to a stored address
	maxFlattenSize = 32             // instructions in both arms, free ones included
)

func (s *simplifier) armLimit() int { return s.cx.Setting("phi-node-folding-threshold", armBudget) }

// ifAbove finds the branch whose two edges meet again at join, and the block that each arrives from.
func ifAbove(join *ir.Block) (br *ir.Instr, arrivals [2]*ir.Block) {
	var heads [2]*ir.Block
	phi := join.First()
	for i, pred := range phi.IncomingBlocks() {
		if heads[i] = pred; pred.Last().IsUncondBr() {
			heads[i] = pred.SinglePred()
		}
	}
	head := heads[0]
	if head == nil || head != heads[1] || head == join || !head.Last().IsCondBr() || phi.IncomingBlock(0) == phi.IncomingBlock(1) {
		return nil, arrivals
	}
	for edge := range 2 {
		if arrivals[edge] = head.Succ(edge); arrivals[edge] == join {
			arrivals[edge] = head
		}
	}
	return head.Last(), arrivals
}

// flattenIf turns an if whose arms only compute the values of a few phis into selects.
func (s *simplifier) flattenIf(join *ir.Block) bool {
	if !join.HasPhis() || join.First().NumOperands() != 2 {
		return false
	}
	br, arrivals := ifAbove(join)
	if br == nil || ir.IsConstant(br.Operand(0)) || definedIn(br.Operand(0), join) || countPhis(join) > maxSelects {
		return false
	}
	var arms []*ir.Block
	for edge, arm := range arrivals {
		if arm == br.Block() {
			continue
		}
		if arms = append(arms, arm); cost.IsPredictable(br, 1-edge) {
			return false
		}
	}
	if len(arms) == 2 && arms[0] != join.First().IncomingBlock(0) {
		slices.Reverse(arms)
	}
	plan := flattening{simplifier: s, br: br, join: join, arms: arms, budget: s.cx.Setting("two-entry-phi-node-folding-threshold", flattenBudget)}
	if s.SpeculateUnpredictable && br.Metadata(ir.MDUnpredictable) != nil {
		plan.budget += s.costs.MispredictPenalty
	}
	changed := false
	for phi := range join.Phis() {
		if v := simplify.Instr(phi, facts.Query{}.At(phi)); v != nil {
			phi.ReplaceWith(v)
			changed = true
		} else if !plan.admit(phi.Operand(0), 0) || !plan.admit(phi.Operand(1), 0) {
			return changed
		}
	}
	if !join.HasPhis() || feedsCompareChain(join.First(), br) || !plan.isComplete() {
		return changed
	}
	s.cx.Did(br, "replaced the branch on %v with selects: both of its arms are cheap and safe to run", br.Operand(0))
	for _, arm := range arms {
		runUnconditionally(arm, br)
	}
	for phi := range join.Phis() {
		v := selectLike(br, phi.IncomingFrom(arrivals[0]), phi.IncomingFrom(arrivals[1]), phi.Flags(), "")
		if in := ir.AsInstr(v); in != nil {
			in.TakeName(phi)
		}
		phi.ReplaceWith(v)
	}
	br.ReplaceWithNew(ir.NewBr(join))
	return true
}

// A flattening gathers the instructions of an if's arms that its phis need.
type flattening struct {
	*simplifier
	br       *ir.Instr
	join     *ir.Block
	arms     []*ir.Block
	budget   int
	admitted []*ir.Instr
}

// admit reports whether a value can be had before the branch, within the budget.
func (p *flattening) admit(v ir.Value, depth int) bool {
	in := ir.AsInstr(v)
	if in == nil || !slices.Contains(p.arms, in.Block()) || slices.Contains(p.admitted, in) {
		return !definedIn(v, p.join)
	}
	if depth == 10 || len(p.admitted) > maxFlattenSize || !(facts.Query{}).At(p.br).SafeToSpeculate(in) {
		return false
	}
	// A single instruction is taken at any price: later passes see more in a select, and code generation can undo it.
	if p.budget -= p.costs.Of(in); p.budget < 0 && (depth > 0 || len(p.admitted) > 0) {
		return false
	}
	for _, operand := range in.Operands() {
		if !p.admit(operand, depth+1) {
			return false
		}
	}
	p.admitted = append(p.admitted, in)
	return true
}

// isComplete reports whether the arms would be left empty.
func (p *flattening) isComplete() bool {
	size := 0
	for _, arm := range p.arms {
		if size += arm.Len() - 1; arm.Address() != nil {
			return false
		}
	}
	return size == len(p.admitted)
}

// feedsCompareChain reports whether a phi looks like part of "a || b || c", which is better left to become a switch.
func feedsCompareChain(phi, br *ir.Instr) bool {
	x, y := phi.Operand(0), phi.Operand(1)
	if !phi.Type().IsBool() || !slices.ContainsFunc([]ir.Value{x, y, br.Operand(0)}, isLogic) {
		return false
	}
	isInvertible := func(v ir.Value) bool { return facts.Not(v) != nil || ir.IsConstant(v) }
	return !(facts.Not(x) != nil && isInvertible(y) || facts.Not(y) != nil && isInvertible(x))
}

func isLogic(v ir.Value) bool {
	in := ir.AsInstr(v)
	return in != nil && (in.Op().IsBinary() || in.Op() == ir.Select && (ir.IsConstant(in.Operand(1)) || ir.IsConstant(in.Operand(2))))
}

func definedIn(v ir.Value, b *ir.Block) bool {
	in := ir.AsInstr(v)
	return in != nil && in.Block() == b
}

func countPhis(b *ir.Block) (n int) {
	for range b.Phis() {
		n++
	}
	return n
}

// runUnconditionally moves the body of an arm to before its branch. What the arm told the debugger
// was true on that path alone, and goes.
func runUnconditionally(arm *ir.Block, br *ir.Instr) {
	for in := range arm.Instrs() {
		for _, record := range in.Records() {
			record.Erase()
		}
		if !in.IsTerminator() {
			in.DropUBPromises()
			in.MoveBefore(br)
			in.SetLoc(br.Loc())
			if in.IsCall() && br.Loc() == nil {
				edit.DropLoc(in)
			}
		}
	}
}

// speculateArm empties an arm of at most one instruction that jumps to where the other edge leads.
func (s *simplifier) speculateArm(br *ir.Instr, edge int) bool {
	head, arm, join := br.Block(), br.Succ(edge), br.Succ(1-edge)
	if ir.AsOp(br.Operand(0), ir.FCmp) != nil || cost.IsPredictable(br, 1-edge) || arm.HasPhis() {
		return false
	}
	work, hints, ok := soleWork(arm)
	if !ok {
		return false
	}
	var overwritten ir.Value
	if work != nil {
		if work.Op() == ir.Store {
			overwritten = contentBefore(br, work)
		}
		isCheap := overwritten != nil || facts.Query{}.At(br).SafeToSpeculate(work) && s.costs.Of(work) <= s.armLimit()
		if !isCheap || couldSinkOperand(work, head) {
			return false
		}
	}
	if price, ok := s.priceOfSelects(head, arm, join, work != nil); !ok || price > s.armLimit() || price == 0 && overwritten == nil {
		return false
	}
	s.cx.Did(br, "ran %v unconditionally and chose its result with a select: it is cheap and safe", arm)
	choose := func(taken, skipped ir.Value, name string) ir.Value {
		if edge == 1 {
			taken, skipped = skipped, taken
		}
		return selectLike(br, taken, skipped, 0, name)
	}
	for _, hint := range hints {
		hint.Erase()
	}
	if overwritten != nil {
		work.SetOperand(0, choose(work.Operand(0), overwritten, "spec.store.select"))
	}
	runUnconditionally(arm, br)
	for phi := range join.Phis() {
		if taken, skipped := phi.IncomingFrom(arm), phi.IncomingFrom(head); taken != skipped {
			v := choose(taken, skipped, "spec.select")
			phi.SetIncomingFrom(arm, v)
			phi.SetIncomingFrom(head, v)
		}
	}
	return true
}

// soleWork finds the one real instruction of a block, if any, and those that only serve an llvm.assume.
// It fails if there is more.
func soleWork(b *ir.Block) (work *ir.Instr, hints []*ir.Instr, ok bool) {
	for in := b.Last().Prev(); in != nil; in = in.Prev() {
		switch {
		case onlyServesAssume(in, hints):
			hints = append(hints, in)
		case work != nil:
			return nil, nil, false
		default:
			work = in
		}
	}
	return work, hints, true
}

// onlyServesAssume reports whether an instruction is an llvm.assume, or has no effect and feeds only known hints.
func onlyServesAssume(in *ir.Instr, hints []*ir.Instr) bool {
	for user := range in.Users() {
		if !slices.Contains(hints, user) {
			return false
		}
	}
	return in.Intrinsic() == intrinsic.Assume || !in.MayHaveSideEffects()
}

// couldSinkOperand reports whether an operand from head serves in alone, so that it could have been skipped too.
func couldSinkOperand(in *ir.Instr, head *ir.Block) bool {
	for _, v := range in.Operands() {
		if definedIn(v, head) && !ir.AsInstr(v).MayHaveSideEffects() && onlyUsedBy(v, in) {
			return true
		}
	}
	return false
}

func onlyUsedBy(v ir.Value, user *ir.Instr) bool {
	for other := range v.Users() {
		if other != user {
			return false
		}
	}
	return true
}

// priceOfSelects adds up the selects that join's phis would need. It fails where the branch is worth more.
func (s *simplifier) priceOfSelects(head, arm, join *ir.Block, hasWork bool) (price int, ok bool) {
	for phi := range join.Phis() {
		x, y := phi.IncomingFrom(head), phi.IncomingFrom(arm)
		if x == y {
			continue
		}
		if leadsToUndefined(x, phi) || leadsToUndefined(y, phi) {
			return 0, false // that edge will go altogether
		}
		if isExpression(x) || isExpression(y) {
			if hasWork {
				return 0, false
			}
			hasWork = true
		}
		price += s.costs.Select(phi.Type())
	}
	return price, true
}

func isExpression(v ir.Value) bool {
	c := ir.AsConst(v)
	return c != nil && c.Kind() == ir.ExprConst
}

// contentBefore is what a store's address holds at a branch, if storing that again there would go unnoticed.
func contentBefore(br, store *ir.Instr) ir.Value {
	if !store.IsSimple() {
		return nil
	}
	in := br.Prev()
	for seen := 1; in != nil && seen < storeLookback; in, seen = in.Prev(), seen+1 {
		matches := (in.Op() == ir.Load || in.Op() == ir.Store) && in.Address() == store.Address() &&
			in.AccessType() == store.AccessType() && in.IsSimple() && in.Align() >= store.Align()
		switch {
		case matches && in.Op() == ir.Store:
			return in.Operand(0)
		case in.MayWriteMemory():
			return nil
		case matches:
			// Only read so far: it must be writable, and hidden from other threads.
			if slot := ir.AsOp(facts.UnderlyingObject(in.Address()), ir.Alloca); slot != nil && alias.Captured(slot) == ir.CapturesNothing {
				return in
			}
		}
	}
	return nil
}
