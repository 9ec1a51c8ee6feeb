package inline

// Exceptions as on Windows, where each handler is a funclet: a little function of its own, which a pad begins.
// Pads nest, every call names the pad that it is in, and all that unwinds out of one funclet must go to one place.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

func isFuncletPad(in *ir.Instr) bool { return in.Op().IsEHPad() && in.Op() != ir.LandingPad }

func parentOperand(pad *ir.Instr) int {
	if pad.Op() == ir.CatchSwitch {
		return 0
	}
	return pad.NumOperands() - 1
}

// parentOf is nil for a pad that is within none.
func parentOf(pad *ir.Instr) *ir.Instr { return ir.AsInstr(pad.Operand(parentOperand(pad))) }

// funcletOf gives the pad that a call is in, or nil.
func funcletOf(call *ir.Instr) *ir.Instr {
	if operands, ok := bundleOf(call, "funclet"); ok {
		return ir.AsInstr(operands[0])
	}
	return nil
}

// exits says where each funclet unwinds to, if anything in it tells: a block, or nil for the caller.
type exits map[*ir.Instr]*ir.Block

func exitsIn(blocks []*ir.Block) exits {
	found := exits{}
	for _, b := range blocks {
		var from, within *ir.Instr
		last := b.Last()
		to := last.UnwindDest()
		switch {
		case last.Op() == ir.Invoke:
			from = funcletOf(last)
		case last.Op() == ir.CleanupRet:
			from = ir.AsInstr(last.Operand(0))
		case last.Op() == ir.CatchSwitch && to != nil: // "unwind to caller" may only mean that it never does
			from = last
		}
		if from != nil && to != nil {
			within = parentOf(to.FirstNonPhi())
		}
		for pad := from; pad != nil && pad != within; pad = parentOf(pad) {
			found[pad] = to
		}
	}
	return found
}

// staysInside reports whether an exception that leaves a pad is bound to reach another pad of the same code.
func (e exits) staysInside(pad *ir.Instr) bool {
	for ; pad != nil; pad = parentOf(pad) {
		if to, isKnown := e[pad]; isKnown {
			return to != nil
		}
	}
	return false
}

// whyNotInFunclet gives the reason why the callee's pads cannot nest in the funclet that a call is in.
func whyNotInFunclet(call *ir.Instr) string {
	pad := funcletOf(call)
	if pad == nil {
		return ""
	}
	personality := ir.StripPointerCasts(call.Function().Extra(ir.Personality)).Name()
	isStructured := personality == "__C_specific_handler" || strings.HasPrefix(personality, "_except_handler")
	isCleanupOfMSVC := pad.Op() == ir.CleanupPad && strings.HasPrefix(personality, "__CxxFrameHandler")
	for in := range call.CalledFunction().Instrs() {
		if (isStructured && in.Op().IsEHPad()) || (isCleanupOfMSVC && in.Op() == ir.CatchSwitch) {
			return "it handles exceptions, and this target cannot do that inside the handler that the call is in"
		}
	}
	return ""
}

// unwindToFunclet sends what would have left the callee to the pad of the invoke.
func (x *expansion) unwindToFunclet() {
	site, pad, known := x.call.Block(), x.call.UnwindDest(), exitsIn(x.blocks)
	for i, c := range x.copies {
		var redirected *ir.Instr
		switch in := c.clone; {
		case in.IsErased() || in.UnwindDest() != nil:
			continue
		case in.Op() == ir.CleanupRet:
			redirected = ir.NewInstr(ir.CleanupRet, in.Type(), in.Operand(0), pad)
			in.ReplaceWithNew(redirected)
		case in.Op() == ir.CatchSwitch && !known.staysInside(parentOf(in)):
			operands := slices.Insert(in.OperandValues(), 1, ir.Value(pad))
			redirected = ir.NewInstr(ir.CatchSwitch, in.Type(), operands...).AddFlags(ir.HasUnwindDest)
			in.ReplaceWithNew(redirected)
		case in.Op() == ir.Call && canUnwind(in) && !known.staysInside(funcletOf(in)):
			redirected = x.toInvoke(in, pad)
		default:
			continue
		}
		x.copies[i].clone = redirected
		edit.CopyPhiEntries(pad, redirected.Block(), site)
	}
	edit.DropPhiEntries(pad, site, false)
}

// nestIn puts the copy inside the funclet that the call is in.
func (x *expansion) nestIn(outer *ir.Instr) {
	// A plain call in a funclet that unwinds to a pad does not throw, so its callee's cleanups never end.
	neverUnwinds := x.call.Op() == ir.Call && exitsIn(slices.Collect(x.caller.Blocks())).staysInside(outer)
	for i, c := range x.copies {
		switch in := c.clone; {
		case in.IsErased():
		case isFuncletPad(in) && parentOf(in) == nil:
			in.SetOperand(parentOperand(in), outer)
		case in.Op() == ir.CleanupRet && in.UnwindDest() == nil && neverUnwinds:
			in.ReplaceWithNew(ir.NewUnreachable(x.caller.Module().Context))
		case in.IsCall() && funcletOf(in) == nil && becomesRealCall(in):
			x.copies[i].clone = withBundles(in, append(in.Bundles(), ir.Bundle{Tag: "funclet", Operands: []ir.Value{outer}}))
		}
	}
}

func becomesRealCall(call *ir.Instr) bool {
	callee := call.CalledFunction()
	return callee == nil || !callee.IsIntrinsic() || call.MayThrow() || strings.HasPrefix(callee.Name(), "llvm.objc.")
}
