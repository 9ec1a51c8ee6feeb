// Call-site splitting, a kind of tail duplication. A call just after a join of two paths is copied onto each,
// if a path knows more about an argument: that it is a constant, or is not null. The inliner can then use that.

package scalar

import (
	"slices"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// maxCopiedSize bounds the code before the call, which is copied with it.
const maxCopiedSize = 4

// argumentFact is what a branch says about an argument: it equals a constant or, if that is nil, is not null.
type argumentFact struct {
	value  ir.Value
	equals ir.Constant
}

// SplitCallSites gives each predecessor of a block its own copy of a call there.
func SplitCallSites(f *ir.Function, cx *passes.Context) {
	cfg := edit.CFG{Tree: cx.DomTree(f)}
	for _, b := range slices.Collect(f.Blocks()) {
		preds := slices.Collect(b.Preds())
		if len(preds) != 2 || preds[0] == preds[1] || !cfg.Tree.Reachable(b) || b.IsEHPad() || !edit.CanSplitPreds(b, preds) {
			continue
		}
		for _, call := range slices.Collect(b.Instrs()) {
			if b.IsErased() {
				break
			}
			callee := call.CalledFunction()
			if call.Op() != ir.Call || callee == nil || callee.IsDeclaration() || edit.IsDead(call) {
				continue
			}
			if obstacle := obstacleToCopying(call); obstacle == nil {
				splitIfItHelps(call, cfg, cx)
			} else if takesPhiOfConstants(call) || factsOnTheWay(call, preds[0], cfg.Tree.Idom(b)) != nil {
				cx.Missed(call, "the call of %v is not split: that would mean copying all up to %v", callee, obstacle)
			}
		}
	}
	cx.KeepDomTree(cfg.Tree)
}

func splitIfItHelps(call *ir.Instr, cfg edit.CFG, cx *passes.Context) {
	b := call.Block()
	preds := slices.Collect(b.Preds())
	var known [2][]argumentFact
	slices.Reverse(preds)
	for i, pred := range preds {
		known[i] = factsOnTheWay(call, pred, cfg.Tree.Idom(b))
	}
	if known[0] == nil && known[1] == nil {
		if !takesPhiOfConstants(call) {
			return
		}
		slices.Reverse(preds)
	}
	cx.Did(call, "the call of %v is now made on each path into %v, with what that path knows of its arguments", call.Callee(), b)
	splitCall(call, preds, known, cfg)
}

func takesPhiOfConstants(call *ir.Instr) bool {
	choosesConstant := func(arg ir.Value) bool {
		phi := ir.AsOp(arg, ir.Phi)
		if phi == nil || phi.Block() != call.Block() {
			return false
		}
		return phi.Operand(0) != phi.Operand(1) && ir.IsConstant(phi.Operand(0)) && ir.IsConstant(phi.Operand(1))
	}
	return call == call.Block().FirstNonPhi() && slices.ContainsFunc(call.Args(), choosesConstant)
}

// factsOnTheWay goes up from a predecessor of the call's block, as far as the paths are apart. The nearest fact is first.
func factsOnTheWay(call *ir.Instr, pred, fork *ir.Block) (known []argumentFact) {
	var seen ir.BlockSet
	for from, to := pred, call.Block(); from != nil && to != fork && seen.Add(from); from, to = from.SinglePred(), from {
		if fact, ok := factOnEdge(from, to); ok && isNewsTo(call, fact.value) {
			known = append(known, fact)
		}
	}
	return known
}

func factOnEdge(from, to *ir.Block) (argumentFact, bool) {
	condition, isTrue := facts.EdgeCondition(from, to)
	test := ir.AsOp(condition, ir.ICmp)
	if test == nil || !test.Predicate().IsEquality() || !ir.IsConstant(test.Operand(1)) {
		return argumentFact{}, false
	}
	value, other := test.Operand(0), test.Operand(1).(ir.Constant)
	if (test.Predicate() == ir.EQ) == isTrue {
		return argumentFact{value, other}, facts.CanStandForEqual(other)
	}
	return argumentFact{value: value}, value.Type().IsPointer() && ir.IsZero(other)
}

// isNewsTo is false of a value of the call's own block: a test of that was about the iteration before.
func isNewsTo(call *ir.Instr, v ir.Value) bool {
	if in := ir.AsInstr(v); ir.IsConstant(v) || (in != nil && in.Block() == call.Block()) {
		return false
	}
	i := slices.Index(call.Args(), v)
	return i >= 0 && !call.HasArgAttr(i, ir.AttrNonNull)
}

// obstacleToCopying finds where the code up to a call gets too long, or may not be copied.
func obstacleToCopying(call *ir.Instr) *ir.Instr {
	prices, size := cost.For(call.Function()), 0
	for in := call.Block().FirstNonPhi(); in != call; in = in.Next() {
		if size += prices.Size(in); size > maxCopiedSize || in.Op() == ir.Alloca || !edit.CanDuplicate(in) {
			return in
		}
	}
	if !edit.CanDuplicate(call) {
		return call
	}
	return nil
}

func splitCall(call *ir.Instr, preds []*ir.Block, known [2][]argumentFact, cfg edit.CFG) {
	b := call.Block()
	var copied []*ir.Instr
	end := call.Next()
	if call.Has(ir.MustTail) {
		end = nil // its return must follow it
	}
	for in := b.FirstNonPhi(); in != end; in = in.Next() {
		copied = append(copied, in)
	}
	var paths [2]*ir.Block
	var clones [2]edit.Clones
	for i, pred := range preds {
		paths[i], clones[i] = cfg.SplitPreds(b, []*ir.Block{pred}, ""), edit.Clones{}
		paths[i].SetName(pred.Name() + ".split")
		paths[i].MoveAfter(pred)
		for phi := range b.Phis() {
			clones[i][phi] = phi.IncomingFrom(paths[i])
		}
		for _, in := range copied {
			clone := clones[i].Instr(in).Named(in.Name())
			clone.InsertBefore(paths[i].Last())
			clones[i].Records(in, clone)
		}
		tell(ir.AsInstr(clones[i][call]), known[i])
	}
	if end == nil {
		for _, path := range paths {
			path.Last().Erase()
		}
		cfg.Forget(b)
		edit.DeleteBlocks([]*ir.Block{b}, false)
		return
	}
	oldPhis := slices.Collect(b.Phis())
	for _, in := range slices.Backward(copied) {
		if in.HasUses() {
			phi := ir.NewPhi(in.Type(), 2)
			if in == call {
				phi.SetName("phi.call")
			}
			phi.SetLoc(in.Loc())
			b.Prepend(phi)
			ir.ReplaceAllUses(in, phi)
			for i, path := range paths {
				phi.AddIncoming(clones[i][in], path)
			}
		}
		for _, record := range slices.Clone(in.Records()) {
			record.Erase()
		}
		in.Erase()
	}
	for _, phi := range oldPhis {
		edit.EraseIfDead(phi)
	}
}

func tell(call *ir.Instr, known []argumentFact) {
	for _, fact := range known {
		for i, arg := range call.Args() {
			if arg != fact.value {
				continue
			}
			attrs := call.Attrs().Param(i).With(ir.Attr{Kind: ir.AttrNonNull})
			if fact.equals != nil {
				call.SetOperand(i, fact.equals)
				attrs = attrs.Without(ir.AttrNonNull)
			}
			call.SetAttrs(call.Attrs().WithParam(i, attrs))
		}
	}
}
