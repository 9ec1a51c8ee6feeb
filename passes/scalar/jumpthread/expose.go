package jumpthread

// Rewrites that turn a select or a load into a phi, whose edges can then be threaded.

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// branchLike returns a branch on a select's condition, to be put in place of at. A select tolerates poison; a branch does not.
func branchLike(choice, at *ir.Instr, ifTrue, ifFalse *ir.Block) *ir.Instr {
	condition := choice.Operand(0)
	if !(facts.Query{}).NotUndefOrPoison(condition) {
		condition = edit.Before(at).Add(ir.NewUnary(ir.Freeze, condition), "cond.fr")
	}
	br := ir.NewCondBr(condition, ifTrue, ifFalse)
	br.CopyMetadata(choice, ir.MDProf)
	return br
}

// unfoldPredSelect makes a branch of a predecessor's select, if one of its arms would settle the test that ends b.
func (t *threader) unfoldPredSelect(b *ir.Block) bool {
	tested, compare := b.Last().Operand(0), ir.AsOp(b.Last().Operand(0), ir.ICmp)
	if b.Last().IsCondBr() {
		if compare == nil || !ir.IsConstant(compare.Operand(1)) {
			return false
		}
		tested = compare.Operand(0)
	}
	phi := ir.AsOp(tested, ir.Phi)
	if phi == nil || phi.Block() != b || b.Last().Op() == ir.IndirectBr {
		return false
	}
	for v, pred := range phi.Incoming() {
		choice := ir.AsOp(v, ir.Select)
		if choice == nil || choice.Block() != pred || !choice.HasOneUse() || !pred.Last().IsUncondBr() {
			continue
		}
		e := entry{threader: t, pred: pred, b: b}
		outcome := func(arm int) ir.Constant {
			return e.compareOnEdge(compare.Predicate(), choice.Operand(arm), compare.Operand(1))
		}
		if b.Last().IsCondBr() && outcome(1) == outcome(2) {
			continue
		}
		t.cx.Did(choice, "made %v a branch: one of its arms can skip the test in %v", choice, b)
		arm := t.f.NewBlock("select.unfold", b)
		arm.Append(pred.Last().Clone())
		pred.Last().ReplaceWithNew(branchLike(choice, pred.Last(), arm, b))
		edit.CopyPhiEntries(b, arm, pred)
		phi.SetIncomingFrom(arm, choice.Operand(1))
		choice.ReplaceWith(choice.Operand(2))
		return true
	}
	return false
}

// unfoldOwnSelect makes a branch of a select whose condition some predecessors settle.
func (t *threader) unfoldOwnSelect(b *ir.Block) bool {
	if t.headers.Has(b) || t.f.HasAttr(ir.AttrSanitizeMemory) {
		return false
	}
	for phi := range b.Phis() {
		choice := selectSettledBy(phi)
		if choice == nil {
			continue
		}
		t.cx.Did(choice, "made %v a branch: some paths into %v settle its condition", choice, b)
		rest := edit.CFG{}.SplitBefore(choice, "")
		arm := t.f.NewBlock("", rest)
		arm.Append(b.Last().Clone())
		b.Last().ReplaceWithNew(branchLike(choice, b.Last(), arm, rest))
		merged := ir.NewPhi(choice.Type(), 2)
		merged.AddIncoming(choice.Operand(1), arm)
		merged.AddIncoming(choice.Operand(2), b)
		choice.ReplaceWithNew(merged)
		t.ranges.ForgetBlock(b)
		return true
	}
	return false
}

func isNumber(v ir.Value) bool {
	_, ok := ir.AsInt(v)
	return ok
}

// selectSettledBy finds a select in a phi's block that tests the phi, if some of its entries are numbers.
func selectSettledBy(phi *ir.Instr) *ir.Instr {
	if !phi.Type().IsInt() || !slices.ContainsFunc(phi.OperandValues(), isNumber) {
		return nil
	}
	for u := range phi.Uses() {
		if compare := u.Instr(); compare.Op() == ir.ICmp && compare.HasOneUse() && isNumber(compare.Operand(1-u.Index())) {
			u = compare.FirstUse()
		}
		user := u.Instr()
		if user.Op() != ir.Select || u.Index() != 0 || user.Block() != phi.Block() {
			continue
		}
		_, _, isAnd := facts.LogicalAnd(user)
		if _, _, isOr := facts.LogicalOr(user); !isAnd && !isOr {
			return user
		}
	}
	return nil
}

// exposeLoad replaces a tested load with a phi, if some predecessors already have its value. The others load it themselves.
func (t *threader) exposeLoad(load *ir.Instr) bool {
	b, address := load.Block(), load.Address()
	if !load.IsSimple() || b.HasOneUse() || b.IsEHPad() || definedIn(address, b) && ir.AsOp(address, ir.Phi) == nil {
		return false
	}
	local := t.aa.AvailableValue(load, alias.ScanLimit)
	if local.Value != nil && local.Value != load && local.Value.Type() == load.Type() {
		t.cx.Did(load, "replaced %v with %v, which is what the memory holds", load, local.Value)
		edit.ReplaceRedundant(load, local.Value)
		return true
	}
	if !local.Clear || edit.TagsAtTop(load, b) != alias.TagsOf(load) {
		return false
	}
	values := map[*ir.Block]ir.Value{}
	var lacking []*ir.Block
	for _, pred := range predsOf(b) {
		if v := t.loadedAfter(load, pred); v != nil {
			values[pred] = v
		} else {
			lacking = append(lacking, pred)
		}
	}
	if len(values) == 0 || len(lacking) > 0 && (!isAlwaysReached(load) || !edit.CanSplitPreds(b, lacking)) {
		return false
	}
	t.cx.Did(load, "made %v a phi: some paths into %v already have its value", load, b)
	if len(lacking) > 0 {
		pred := lacking[0]
		if len(lacking) > 1 || !pred.Last().IsUncondBr() {
			pred = edit.CFG{}.SplitPreds(b, lacking, "thread-pre-split")
		}
		reload := load.Clone()
		reload.SetOperand(0, edit.ValueOnEdge(address, pred, b))
		values[pred] = edit.Before(pred.Last()).Add(reload, edit.Suffixed(load, ".pr"))
	}
	phi := ir.NewPhi(load.Type(), b.NumPreds())
	b.Prepend(phi)
	for pred := range b.Preds() {
		edit.WeakenFor(values[pred], load)
		phi.AddIncoming(values[pred], pred)
	}
	phi.TakeName(load)
	phi.SetLoc(load.Loc())
	load.ReplaceWith(phi)
	return true
}

// loadedAfter is the value that a load at the start of its block would give after pred, or nil.
func (t *threader) loadedAfter(load *ir.Instr, pred *ir.Block) ir.Value {
	address := edit.ValueOnEdge(load.Address(), pred, load.Block())
	for left := alias.ScanLimit; pred != nil && left > 0; pred = pred.SinglePred() {
		found := t.aa.AvailableFrom(load, address, pred.Last(), left)
		if found.Value != nil && found.Value.Type() == load.Type() {
			return found.Value
		}
		if left -= max(found.Scanned, 1); !found.Clear || definedIn(address, pred) {
			break
		}
	}
	return nil
}

// isAlwaysReached reports whether an instruction runs whenever its block starts.
func isAlwaysReached(in *ir.Instr) bool {
	for in = in.Prev(); in != nil && in.AlwaysContinues(); {
		in = in.Prev()
	}
	return in == nil
}
