package early

// An exception that leaves a resumed coroutine leaves it suspended at its final point, to be destroyed from there. The
// front end draws no edge for that. So passes would fit the final cleanup to the other paths alone, or delete it if there
// are none, and destroying such a coroutine would go wrong. This file draws the edge, as one more suspend point.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/coroabi"
)

func suspendAfterUnwinding(f *ir.Function, cx *passes.Context) {
	suspends := coroabi.Calls(f, intrinsic.CoroSuspend)
	final := slices.IndexFunc(suspends, func(in *ir.Instr) bool { return ir.IsOne(in.Operand(1)) })
	if final < 0 || f.HasAttr(ir.AttrOptNone) || slices.ContainsFunc(suspends, coroabi.IsAfterUnwinding) {
		return
	}
	cleanup := coroabi.Target(suspends[final], coroabi.Destroyed)
	if cleanup == nil || cleanup.HasPhis() {
		return
	}
	for _, end := range coroabi.Calls(f, intrinsic.CoroEnd) {
		test, br := end.Next(), end.Block().Terminator()
		if ir.IsOne(end.Operand(1)) && test.Intrinsic() == intrinsic.CoroIsInRamp && br.IsCondBr() && br.Operand(0) == ir.Value(test) &&
			br.Succ(0) != br.Succ(1) && addSuspend(br, cleanup) {
			cx.Did(end, "an exception that leaves %v here leads to a suspend point, so that %v is kept fit to destroy it", f, cleanup)
		}
	}
}

// addSuspend puts a suspend point on a branch's second edge, unless the cleanup needs a value that is not there.
func addSuspend(br *ir.Instr, cleanup *ir.Block) bool {
	f, from, onward := br.Function(), br.Block(), br.Succ(1)
	types := f.Module().Context
	unwound := f.NewBlock("unwound", onward)
	b := edit.AtEnd(unwound)
	b.Loc = br.Loc()
	suspend := b.Intrinsic(intrinsic.CoroSuspend, nil, []ir.Value{ir.Zero(types.Basic(ir.TokenType)), types.Bool(false)}, "")
	suspend.SetAttrs(ir.Attrs{Fn: ir.NewAttrSet(ir.Attr{Kind: ir.AttrString, Key: coroabi.AfterUnwinding})})
	b.Add(ir.NewSwitch(suspend, onward), "").AddCase(ir.ConstInt(suspend.Type(), coroabi.Destroyed), cleanup)
	br.SetSucc(1, unwound)
	onward.ReplacePhiPred(from, unwound)
	if definitionsDominate(f) {
		return true
	}
	br.SetSucc(1, onward)
	onward.ReplacePhiPred(unwound, from)
	unwound.Erase()
	return false
}

func definitionsDominate(f *ir.Function) bool {
	tree := dom.New(f)
	for in := range f.Instrs() {
		for u := range in.Uses() {
			if tree.Reachable(u.Block()) && !tree.DominatesUse(in, u) {
				return false
			}
		}
	}
	return true
}
