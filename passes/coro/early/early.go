// Package early is the pass coro-early.
//
// It lowers what needs no knowledge of a frame's layout, and makes a coroutine safe to optimize in one piece.
package early

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/coroabi"
)

// Run lowers the intrinsics that act on a handle, and prepares each coroutine for the passes that run before coro-split.
func Run(m *ir.Module, cx *passes.Context) {
	var noop *ir.GlobalVar
	for _, f := range coroabi.UsersOfIntrinsics(m) {
		if coroabi.WarnOfOtherForm(f, cx) {
			markUnsplit(f)
			continue
		}
		var id *ir.Instr
		for in := range f.Instrs() {
			switch in.Intrinsic() {
			case intrinsic.CoroResume:
				callPart(in, coroabi.Resume, cx)
			case intrinsic.CoroDestroy:
				callPart(in, coroabi.Destroy, cx)
			case intrinsic.CoroDone:
				cx.Did(in, "%v tests the frame's resume function, which is null once the coroutine is done", in)
				b := edit.Before(in)
				resume := coroabi.LoadPart(b, in.Operand(0), coroabi.Resume)
				in.ReplaceWithNew(ir.NewCompare(ir.EQ, resume, ir.Zero(resume.Type())))
			case intrinsic.CoroPromise:
				cx.Did(in, "%v becomes arithmetic: a promise lies at a fixed distance from its handle", in)
				coroabi.LowerPromise(in)
			case intrinsic.CoroNoop:
				if noop == nil {
					noop = noopFrame(m)
				}
				cx.Did(in, "%v becomes %v, a frame whose functions do nothing", in, noop)
				in.ReplaceWith(noop)
			case intrinsic.CoroID:
				if coroabi.IsUnsplit(in) {
					id = in
				}
			}
		}
		if id != nil {
			prepare(f, id, cx)
		}
	}
}

func callPart(call *ir.Instr, part coroabi.Part, cx *passes.Context) {
	cx.Did(call, "%v becomes a call of the function that the frame %v names", call.Callee(), call.Operand(0))
	call.SetCallee(coroabi.AskPart(edit.Before(call), call.Operand(0), part))
	call.SetCallConv(ir.FastCallConv)
}

func noopFrame(m *ir.Module) *ir.GlobalVar {
	nothing := m.NewFunction("__NoopCoro_ResumeDestroy", coroabi.PartType(m.Context), 0)
	m.Add(nothing)
	nothing.SetLinkage(ir.InternalLinkage)
	nothing.SetCallConv(ir.FastCallConv)
	nothing.NewBlock("entry", nil).Append(ir.NewRet(m.Context, nil))

	t := m.NewStruct("NoopCoro.Frame")
	t.SetBody([]*ir.Type{nothing.Type(), nothing.Type()}, false)
	frame := m.NewGlobalVar("NoopCoro.Frame.Const", t, 0)
	m.Add(frame)
	frame.SetLinkage(ir.PrivateLinkage)
	frame.SetVarProps(ir.VarProps{Constant: true, NoSanitizeAddress: true, NoSanitizeHWAddress: true})
	frame.SetInitializer(ir.Aggregate(t, []ir.Constant{nothing, nothing}))
	return frame
}

func markUnsplit(f *ir.Function) {
	if attrs := f.Attrs(); !f.HasAttr(ir.AttrPresplitCoroutine) {
		attrs.Fn = attrs.Fn.With(ir.Attr{Kind: ir.AttrPresplitCoroutine})
		f.SetAttrs(attrs)
	}
}

func prepare(f *ir.Function, id *ir.Instr, cx *passes.Context) {
	markUnsplit(f)
	id.SetOperand(coroabi.IDCoroutine, f)
	for _, free := range coroabi.Calls(f, intrinsic.CoroFree) {
		if ir.IsConstant(free.Operand(0)) { // C has no way to spell a token
			free.SetOperand(0, id)
		}
	}
	begins := coroabi.Users(id, intrinsic.CoroBegin)
	for _, begin := range begins {
		forbidCopies(begin)
	}
	for _, call := range coroabi.Calls(f, intrinsic.CoroSuspend, intrinsic.CoroEnd) {
		isSuspend := call.Intrinsic() == intrinsic.CoroSuspend
		if isSuspend == ir.IsOne(call.Operand(1)) { // the final suspend, and the end that does not unwind
			forbidCopies(call)
		}
		if isSuspend {
			dropNoAlias(f, cx)
		}
	}
	if promise := ir.AsOp(id.Operand(coroabi.IDPromise), ir.Alloca); promise != nil && len(begins) == 1 {
		hidePromise(promise, id, begins[0], cx)
	}
	suspendAfterUnwinding(f, cx)
}

func forbidCopies(call *ir.Instr) {
	attrs := call.Attrs()
	attrs.Fn = attrs.Fn.With(ir.Attr{Kind: ir.AttrNoDuplicate})
	call.SetAttrs(attrs)
}

func dropNoAlias(f *ir.Function, cx *passes.Context) {
	for i, arg := range f.Args() {
		if arg.Attrs().Has(ir.AttrNoAlias) {
			cx.Did(arg, "%v loses noalias: others may use its memory while %v is suspended", arg, f)
			f.SetAttrs(f.Attrs().WithParam(i, arg.Attrs().Without(ir.AttrNoAlias)))
		}
	}
}

// hidePromise makes the coroutine reach its promise through the handle, as everyone else does. An alloca dies when its
// function returns and holds nothing before its start, so passes would delete stores that the caller goes on to read.
func hidePromise(promise, id, begin *ir.Instr, cx *passes.Context) {
	isAccess := func(u *ir.Use) bool { return u.Instr() != id && !u.Instr().IsLifetimeMarker() }
	tree := cx.DomTree(id.Function())
	isHidden := func(u *ir.Use) bool { return isAccess(u) && tree.DominatesUse(begin, u) }
	if !slices.ContainsFunc(slices.Collect(promise.Uses()), isHidden) {
		return
	}
	types := promise.Type().Context()
	address := edit.Before(begin.Next()).Intrinsic(intrinsic.CoroPromise, nil,
		[]ir.Value{begin, ir.ConstInt(types.Int(32), int64(promise.Align())), types.Bool(false)}, "promise.addr")
	forbidCopies(address)
	cx.Did(promise, "the promise %v is now reached through the handle, as %v, because it outlives the call", promise, address)
	ir.ReplaceUsesIf(promise, address, isHidden)
	for _, user := range slices.Collect(promise.Users()) {
		if user.IsLifetimeMarker() {
			user.Erase()
		}
	}
}
