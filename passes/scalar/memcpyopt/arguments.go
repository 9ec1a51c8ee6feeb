package memcpyopt

import (
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
)

// This file passes a call the original of an argument that was copied only for it.

func (o *optimizer) forwardArgument(call *ir.Instr, i int) {
	arg := call.Operand(i)
	if !arg.Type().IsPointer() {
		return
	}
	size, align, ok := o.unchangedExtent(call, i)
	if !ok {
		return
	}
	c := transfer{o.lastWrite(call, alias.Location{Ptr: arg, Size: alias.Exactly(size)}).Instr()}
	if !isCopy(c.Instr) || ir.StripPointerCasts(c.dest()) != ir.StripPointerCasts(arg) {
		return
	}
	source := ir.StripPointerCasts(c.source())
	if copied, isFixed := c.size(); !isFixed || uint64(copied) < size || source.Type() != arg.Type() || source == ir.StripPointerCasts(arg) {
		return
	}
	if o.writtenBetween(c.Instr, call, c.sourceLoc()) || !call.HasArgAttr(i, ir.AttrByVal) && o.aa.MayWrite(call, c.sourceLoc()) {
		o.cx.Missed(call, "this call still gets the copy %v: the original, %v, may change", arg, source)
		return
	}
	if call.Flags()&(ir.Tail|ir.MustTail) != 0 && !call.HasArgAttr(i, ir.AttrByVal) || c.from().align < align && !o.raiseAlignment(source, align, call) {
		return
	}
	o.cx.Did(call, "this call now gets %v itself, not its copy in %v: it cannot change what it is given", source, arg)
	weakenTags(call, c.Instr)
	call.SetOperand(i, source)
	o.memory.Moved(call)
}

// unchangedExtent gives the size and alignment of an argument that the call neither changes nor keeps.
func (o *optimizer) unchangedExtent(call *ir.Instr, i int) (size, align uint64, ok bool) {
	if byVal, ok := call.ArgAttr(i, ir.AttrByVal); ok {
		align = call.Attrs().Param(i).Int(ir.AttrAlign)
		return byVal.Type.AllocSize(), align, align > 0 && !byVal.Type.IsScalable()
	}
	alloca := ir.AsOp(ir.StripPointerCasts(call.Operand(i)), ir.Alloca)
	if alloca == nil || call.ArgModRef(i).MayWrite() || call.ArgCaptures(i) != (ir.CaptureInfo{}) ||
		!call.HasArgAttr(i, ir.AttrNoAlias) && o.aa.MayWrite(call, alias.Around(alloca)) {
		return 0, 0, false
	}
	size, ok = alloca.AllocatedSize()
	return size, alloca.Align(), ok
}

// raiseAlignment reports whether a pointer is aligned, after aligning it if it is an alloca.
func (o *optimizer) raiseAlignment(pointer ir.Value, align uint64, at *ir.Instr) bool {
	if o.facts.At(at).Alignment(pointer) >= align {
		return true
	}
	alloca, natural := ir.AsOp(pointer, ir.Alloca), pointer.Type().Context().Layout().StackAlign()
	if alloca == nil || natural != 0 && align > natural {
		return false
	}
	alloca.SetAlign(align)
	return true
}
