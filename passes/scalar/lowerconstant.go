// Answers the questions that a program may ask the optimizer: llvm.is.constant and llvm.objectsize.

package scalar

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// LowerConstantIntrinsics gives llvm.is.constant and llvm.objectsize their final values, and removes
// the code that those rule out: it need not even be valid for the target.
func LowerConstantIntrinsics(f *ir.Function, cx *passes.Context) {
	var questions []*ir.Instr
	for _, b := range f.ReversePostOrder() {
		for in := range b.Instrs() {
			if id := in.Intrinsic(); in.Op() == ir.Call && (id == intrinsic.IsConstant || id == intrinsic.ObjectSize) {
				questions = append(questions, in)
			}
		}
	}
	orphaned := false
	for _, call := range questions {
		if call.IsErased() {
			continue
		}
		for _, br := range replaceAndSimplify(call, finalAnswer(call, cx)) {
			if br.IsErased() || br.Succ(0) == br.Succ(1) || edit.KnownTarget(br) == nil {
				continue
			}
			target, succs := edit.KnownTarget(br), [...]*ir.Block{br.Succ(0), br.Succ(1)}
			cx.Did(br, "%v always goes on to %v", br.Block(), target)
			edit.BranchTo(br, target, false)
			orphaned = orphaned || !succs[0].HasUses() || !succs[1].HasUses()
		}
	}
	if orphaned {
		edit.DeleteUnreachableBlocks(f)
	}
}

func finalAnswer(call *ir.Instr, cx *passes.Context) ir.Constant {
	if call.Intrinsic() == intrinsic.IsConstant {
		c := ir.AsConst(call.Operand(0))
		isConstant := c != nil && !c.MentionsGlobal()
		cx.Did(call, "%v is %v: %v has had its last chance to become a number", call, isConstant, call.Operand(0))
		return ir.ConstBool(call.Type(), isConstant)
	}
	size := libcall.LowerObjectSize(call, true)
	if ir.IsAllOnes(size) {
		cx.Missed(call, "%v is -1: the size of the object at %v is not known", call, call.Operand(0))
	} else {
		cx.Did(call, "%v is %v, the bound on the bytes from %v to the end of its object", call, size, call.Operand(0))
	}
	return size
}

// replaceAndSimplify replaces an instruction, then those of its users that this simplifies, and so
// on. It returns the conditional branches that it came to.
func replaceAndSimplify(in *ir.Instr, v ir.Value) (branches []*ir.Instr) {
	var work []*ir.Instr
	replace := func(in *ir.Instr, v ir.Value) {
		for user := range in.Users() {
			work = append(work, user)
		}
		if ir.ReplaceAllUses(in, v); edit.IsRemovable(in) {
			in.Erase()
		}
	}
	for replace(in, v); len(work) > 0; work = work[1:] {
		switch user := work[0]; {
		case user.IsErased():
		case user.IsCondBr():
			branches = append(branches, user)
		default:
			if simpler := simplify.Instr(user, facts.Query{}); simpler != nil && simpler != ir.Value(user) {
				replace(user, simpler)
			}
		}
	}
	return branches
}
