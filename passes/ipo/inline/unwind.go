package inline

// When the inlined call was an invoke, an exception that would have left the callee must reach the
// invoke's landing pad.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

func (x *expansion) unwindToLandingPad() {
	site, pad := x.call.Block(), x.call.UnwindDest()
	outer := pad.FirstNonPhi()
	var resumes []*ir.Instr
	for i, c := range x.copies {
		switch in := c.clone; {
		case in.IsErased():
		case in.Op() == ir.LandingPad: // it must now also stop for what the caller catches
			for _, clause := range outer.Operands() {
				in.AddOperand(clause)
			}
			in.AddFlags(outer.Flags())
		case in.Op() == ir.Resume:
			resumes = append(resumes, in)
		case in.Op() == ir.Call && canUnwind(in):
			x.copies[i].clone = x.toInvoke(in, pad)
			edit.CopyPhiEntries(pad, x.copies[i].clone.Block(), site)
		}
	}
	if len(resumes) > 0 {
		forwardResumes(resumes, outer, site)
	}
	edit.DropPhiEntries(pad, site, false)
}

func canUnwind(call *ir.Instr) bool {
	if asm := ir.AsConst(call.Callee()); asm != nil && asm.Kind() == ir.AsmConst {
		return asm.Asm().MayThrow && call.MayThrow()
	}
	switch call.Intrinsic() {
	case intrinsic.CoroResume, intrinsic.CoroDestroy, intrinsic.CoroAwaitSuspendVoid, intrinsic.CoroAwaitSuspendBool,
		intrinsic.CoroAwaitSuspendHandle, intrinsic.ExperimentalGCStatepoint:
		return call.MayThrow()
	}
	// No other intrinsic can be invoked, whatever it claims.
	return call.MayThrow() && (call.CalledFunction() == nil || !call.CalledFunction().IsIntrinsic())
}

func (x *expansion) toInvoke(call *ir.Instr, pad *ir.Block) *ir.Instr {
	b := call.Block()
	rest := edit.CFG{}.SplitBefore(call, call.Name()+".noexc")
	x.blocks = slices.Insert(x.blocks, slices.Index(x.blocks, b)+1, rest)
	spec := call.Spec()
	spec.Op, spec.Targets = ir.Invoke, []*ir.Block{rest, pad}
	invoke := spec.New()
	invoke.CopyMetadata(call)
	invoke.SetMetadata(ir.MDProf, nil)
	b.Last().ReplaceWithNew(invoke)
	invoke.TakeName(call)
	call.ReplaceWith(invoke)
	return invoke
}

// forwardResumes turns each resume into a branch to just after the outer landingpad.
func forwardResumes(resumes []*ir.Instr, outer *ir.Instr, site *ir.Block) {
	pad := outer.Block()
	body := edit.CFG{}.SplitBefore(outer.Next(), pad.Name()+".body")
	first := body.First()
	for in := pad.First(); !in.IsTerminator(); in = in.Next() {
		merged := ir.NewPhi(in.Type(), 1+len(resumes)).Named(in.Name() + ".lpad-body")
		merged.InsertBefore(first)
		ir.ReplaceAllUses(in, merged)
		merged.AddIncoming(in, pad)
		for _, resume := range resumes {
			if in == outer {
				merged.Named("eh.lpad-body").AddIncoming(resume.Operand(0), resume.Block())
			} else {
				merged.AddIncoming(in.IncomingFrom(site), resume.Block())
			}
		}
	}
	for _, resume := range resumes {
		resume.ReplaceWithNew(ir.NewBr(body))
	}
}
