package inline

// This file replaces one call by a copy of its callee.

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

type expansion struct {
	call           *ir.Instr
	caller, callee *ir.Function
	clones         edit.Clones
	blocks         []*ir.Block // of the copy, its entry first
	copies         []copied
	slots          []*ir.Instr // the static allocas that the caller has gained
}

// expand inlines a call, and returns the calls that came with the callee.
func expand(call *ir.Instr) []copied {
	x := expansion{call: call, caller: call.Function(), callee: call.CalledFunction()}
	x.clones = make(edit.Clones, len(x.callee.Args())+x.callee.NumBlocks()+x.callee.NumInstrs())
	inheritAttrs(x.caller, x.callee)
	byValue := x.bindArguments()
	x.copyBody()
	x.tidy()
	x.relocate()
	x.renewScopes()
	x.passOnAttrs()
	x.passOnBundles()
	x.scopeNoAliasArguments()
	for i, c := range x.copies {
		if c.clone.ForwardsVarargs() {
			x.copies[i].clone = x.withVarargs(c.clone)
		}
		x.adjustCall(x.copies[i].clone)
	}
	for _, i := range byValue {
		x.copyArgument(i)
	}
	x.moveAllocas()
	switch {
	case call.Op() != ir.Invoke:
	case isFuncletPad(call.UnwindDest().FirstNonPhi()):
		x.unwindToFunclet()
	default:
		x.unwindToLandingPad()
	}
	if outer := funcletOf(call); outer != nil {
		x.nestIn(outer)
	}
	x.stitch()
	return slices.DeleteFunc(x.copies, func(c copied) bool { return !c.clone.IsCall() || c.clone.IsErased() })
}

// bindArguments returns the positions of the arguments that need a copy of their own.
func (x *expansion) bindArguments() (byValue []int) {
	for i, arg := range x.callee.Args() {
		actual := x.call.Operand(i)
		x.clones[arg] = actual
		byVal, ok := x.call.ArgAttr(i, ir.AttrByVal)
		align := max(arg.Attrs().Int(ir.AttrAlign), 1)
		if !ok || x.callee.Attrs().Fn.Memory()&ir.WritesMemory == 0 && (facts.Query{}).Alignment(actual) >= align {
			continue
		}
		slot := ir.NewAlloca(byVal.Type).Named(actual.Name())
		slot.SetAlign(max(slot.Align(), align))
		x.caller.Entry().Prepend(slot)
		x.clones[arg], x.slots, byValue = slot, append(x.slots, slot), append(byValue, i)
	}
	return byValue
}

func (x *expansion) builderBefore(in *ir.Instr) edit.Builder {
	b := edit.Before(in)
	b.Loc = x.call.Loc()
	return b
}

func (x *expansion) copyArgument(i int) {
	slot, source, m := x.clones.Of(x.callee.Args()[i]).(*ir.Instr), x.call.Operand(i), x.caller.Module()
	size := ir.ConstInt(m.Int(64), int64(slot.ElemType().StoreSize()))
	memcpy := x.builderBefore(x.blocks[0].First()).Intrinsic(intrinsic.Memcpy,
		[]*ir.Type{slot.Type(), source.Type(), size.Type()}, []ir.Value{slot, source, size, m.Bool(false)}, "")
	aligned := func(align uint64) *ir.AttrSet { return ir.NewAttrSet(ir.Attr{Kind: ir.AttrAlign, Int: align}) }
	attrs := ir.Attrs{}.WithParam(0, aligned(slot.Align()))
	if align, ok := x.call.ArgAttr(i, ir.AttrAlign); ok {
		attrs = attrs.WithParam(1, aligned(align.Int))
	}
	memcpy.SetAttrs(attrs)
}

// withVarargs replaces a musttail call by one that spells out the variable arguments that it forwarded.
func (x *expansion) withVarargs(inner *ir.Instr) *ir.Instr {
	spec := inner.Spec()
	for i := len(x.callee.Args()); i < x.call.NumArgs(); i++ {
		spec.Attrs = spec.Attrs.WithParam(len(spec.Args), x.call.Attrs().Param(i))
		spec.Args = append(spec.Args, x.call.Operand(i))
	}
	return respell(inner, spec)
}

// adjustCall makes a copied call promise no more than the outer one did, and no less.
func (x *expansion) adjustCall(in *ir.Instr) {
	if in.IsCall() { // these name the calls that led here, and one of those is gone
		in.SetMetadata(ir.MDMemProf, nil)
		in.SetMetadata(ir.MDCallSite, nil)
	}
	if in.Op() != ir.Call {
		return
	}
	// "tail" says that the caller's stack is not touched, and that is a larger stack now.
	if in.Has(ir.MustTail) && x.call.Has(ir.Tail) {
		in.AddFlags(ir.Tail)
	}
	if in.DropFlags(ir.MustTail); !x.call.Has(ir.Tail) || len(x.slots) > 0 {
		in.DropFlags(ir.Tail)
	}
	if x.call.HasFnAttr(ir.AttrNoUnwind) && !in.HasFnAttr(ir.AttrNoUnwind) {
		attrs := in.Attrs()
		attrs.Fn = attrs.Fn.With(ir.Attr{Kind: ir.AttrNoUnwind})
		in.SetAttrs(attrs)
	}
}

func (x *expansion) returns() (rets []*ir.Instr) {
	for _, b := range x.blocks {
		if b.Last().Op() == ir.Ret {
			rets = append(rets, b.Last())
		}
	}
	return rets
}

// moveAllocas puts the fixed allocas in the caller's frame, marked as live only inside the copy. The
// stack that the others take is given back at each return.
func (x *expansion) moveAllocas() {
	top, isDynamic := x.caller.Entry().First(), false
	for _, c := range x.copies {
		switch alloca := c.clone; {
		case alloca.Op() != ir.Alloca:
		case alloca.Block() != x.blocks[0] || !ir.IsConstant(alloca.Operand(0)) || alloca.Has(ir.InAlloca):
			isDynamic = true
		case alloca.HasUses():
			alloca.MoveBefore(top)
			x.slots = append(x.slots, alloca)
		default:
			alloca.Erase()
		}
	}
	start, rets := x.builderBefore(x.blocks[0].First()), x.returns()
	for _, slot := range x.slots {
		if size, _ := slot.AllocatedSize(); size == 0 || slot.Has(ir.SwiftError) || slices.ContainsFunc(slices.Collect(slot.Users()), (*ir.Instr).IsLifetimeMarker) {
			continue
		}
		start.Intrinsic(intrinsic.LifetimeStart, []*ir.Type{slot.Type()}, []ir.Value{slot}, "")
		for _, ret := range rets {
			x.builderBefore(ret).Intrinsic(intrinsic.LifetimeEnd, []*ir.Type{slot.Type()}, []ir.Value{slot}, "")
		}
	}
	if isDynamic {
		stack := []*ir.Type{x.caller.Module().Pointer(x.caller.Module().Layout().AllocaAddrSpace())}
		saved := x.builderBefore(x.blocks[0].First()).Intrinsic(intrinsic.StackSave, stack, nil, "savedstack")
		for _, ret := range rets {
			x.builderBefore(ret).Intrinsic(intrinsic.StackRestore, stack, []ir.Value{saved}, "")
		}
	}
}

// stitch puts the copy where the call is: its entry continues the call's block, and its returns lead
// to what came after the call.
func (x *expansion) stitch() {
	call, head, rets := x.call, x.call.Block(), x.returns()
	last := call
	if call.Op() == ir.Invoke {
		last = x.builderBefore(call).Add(ir.NewBr(call.Succ(0)), "")
		call.Remove()
	}
	tail := edit.CFG{}.SplitBefore(last, x.callee.Name()+".exit")
	head.Last().SetSucc(0, x.blocks[0])
	for _, b := range x.blocks {
		x.caller.InsertBlock(b, tail)
	}
	result := ir.NewPhi(call.Type(), len(rets))
	for _, ret := range rets {
		if call.HasUses() {
			result.AddIncoming(ret.Operand(0), ret.Block())
		}
		br := ir.NewBr(tail)
		br.SetLoc(ret.Loc())
		ret.ReplaceWithNew(br)
	}
	tail.Prepend(result)
	result.TakeName(call)
	call.ReplaceWith(result)
	if v := (facts.Query{}).PhiValue(result); v != nil {
		result.ReplaceWith(v)
	}

	isOneBlock, headName := len(x.blocks) == 1, head.Name()
	if len(rets) == 1 {
		exit, name := tail.SinglePred(), tail.Name()
		x.caller.InsertBlock(exit, tail)
		edit.CFG{}.MergeIntoPred(tail)
		if !isOneBlock {
			exit.SetName(name)
		}
	}
	edit.CFG{}.MergeIntoPred(head.Succ(0))
	head.SetName(headName)
}
