package tailcallelim

// A call may be marked "tail" if it cannot touch its caller's stack frame.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
)

// frameUses is where the addresses of a function's allocas and byval arguments go.
type frameUses struct {
	passedTo ir.InstrSet // calls that are given one
	escapes  ir.InstrSet // after these, anything may have one
}

func findFrameUses(f *ir.Function) *frameUses {
	var uses frameUses
	var work []ir.Value
	for _, arg := range f.Args() {
		if arg.Attrs().Has(ir.AttrByVal) {
			work = append(work, arg)
		}
	}
	for in := range f.Instrs() {
		if in.Op() == ir.Alloca {
			work = append(work, in)
		}
	}
	var derived ir.InstrSet
	for ; len(work) > 0; work = work[1:] {
		for u := range work[0].Uses() {
			if uses.note(u) && derived.Add(u.Instr()) {
				work = append(work, u.Instr())
			}
		}
	}
	return &uses
}

// note records one use of an address in the frame, and reports whether the result may be one too.
func (uses *frameUses) note(u *ir.Use) bool {
	switch user := u.Instr(); user.Op() {
	case ir.Call, ir.Invoke:
		if user.HasArgAttr(u.Index(), ir.AttrByVal) {
			return false
		}
		uses.passedTo.Add(user)
		if user.ArgCaptures(u.Index()) == (ir.CaptureInfo{}) {
			return false
		}
		if user.MayWriteMemory() {
			uses.escapes.Add(user)
		}
	case ir.Load:
		return false
	case ir.Store:
		if u.Index() == 0 {
			uses.escapes.Add(user)
		}
	case ir.BitCast, ir.GetElementPtr, ir.Phi, ir.Select, ir.AddrSpaceCast:
	default:
		uses.escapes.Add(user)
	}
	return true
}

// blocksAfterEscape finds the blocks at whose start an address may have escaped.
func (uses *frameUses) blocksAfterEscape(f *ir.Function, reachable *ir.BlockSet) (after ir.BlockSet) {
	var work []*ir.Block
	for b := range f.Blocks() {
		for in := range b.Instrs() {
			if reachable.Has(b) && uses.escapes.Has(in) {
				work = append(work, b)
				break
			}
		}
	}
	for ; len(work) > 0; work = work[1:] {
		for succ := range work[0].Succs() {
			if after.Add(succ) {
				work = append(work, succ)
			}
		}
	}
	return after
}

func markTailCalls(f *ir.Function, cx *passes.Context) {
	for in := range f.Instrs() {
		if in.HasFnAttr(ir.AttrReturnsTwice) { // longjmp comes back to this frame
			return
		}
	}
	uses, reachable := findFrameUses(f), f.Reachable()
	afterEscape := uses.blocksAfterEscape(f, &reachable)
	for b := range f.Blocks() {
		escaped := afterEscape.Has(b)
		for in := range b.Instrs() {
			escaped = escaped || uses.escapes.Has(in)
			if !reachable.Has(b) || !mayBeMarkedTail(in) {
				continue
			}
			if !escaped && !uses.passedTo.Has(in) {
				cx.Did(in, "the call of %v is marked tail: it cannot touch this function's stack", in.Callee())
				in.AddFlags(ir.Tail)
			} else if in.Callee() == f {
				cx.Missed(in, "the recursive call stays: it may use the address of a local variable")
			}
		}
	}
}

func mayBeMarkedTail(in *ir.Instr) bool {
	if in.Op() != ir.Call || in.Flags()&(ir.Tail|ir.MustTail|ir.NoTail) != 0 {
		return false
	}
	isInert := func(b ir.Bundle) bool {
		return b.Tag == "clang.arc.attachedcall" || b.Tag == "ptrauth" || b.Tag == "kcfi"
	}
	return in.Intrinsic() != intrinsic.StackRestore && in.Intrinsic() != intrinsic.PseudoProbe && len(slices.DeleteFunc(in.Bundles(), isInert)) == 0
}
