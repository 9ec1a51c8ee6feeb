package memcpyopt

import (
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// This file is the call slot optimization: where a call fills a temporary that is then copied, the
// call is given the copy's destination instead.

// copying is a copy of fixed size: one memcpy, or a load and the store of its value.
type copying struct {
	read, write *ir.Instr
	source      ir.Value
	dest        aligned
	size        int64
}

func (c copying) destLoc() alias.Location { return alias.Written(c.write) }

func (c copying) sourceLoc() alias.Location {
	if c.read.IsCall() {
		return alias.OfArg(c.read, 1)
	}
	return alias.Of(c.read)
}

// writeInPlace redirects the call that makes a copy's source. If it reports true, the copy must go.
func (o *optimizer) writeInPlace(c copying) bool {
	temp := ir.AsOp(c.source, ir.Alloca)
	if temp == nil || c.dest.pointer.Type() != temp.Type() || c.dest.pointer == temp {
		return false
	}
	size, isFixed := temp.AllocatedSize()
	if !isFixed || size > uint64(c.size) {
		return false
	}
	call := o.lastWrite(c.read, c.sourceLoc()).Instr()
	if call == nil || call.Op() != ir.Call || call.IsLifetimeMarker() || call.IsVolatile() || call.Block() != c.write.Block() ||
		!o.isPrivateSlot(temp, call, c) {
		return false
	}
	start, obstacle := o.obstacleToEarlyWrite(call, c)
	if obstacle != "" {
		o.cx.Missed(c.write, "the call cannot write straight to %v in place of %v: "+obstacle, c.dest.pointer, temp)
		return false
	}
	destAlloca := ir.AsOp(c.dest.pointer, ir.Alloca)
	if temp.Align() > c.dest.align && destAlloca == nil || !o.makeAvailable(c.dest.pointer, call) {
		return false
	}
	o.cx.Did(c.write, "removed this copy: the call of %v now writes straight to %v, not to %v", call.Callee(), c.dest.pointer, temp)
	if temp.Align() > c.dest.align {
		destAlloca.SetAlign(max(destAlloca.Align(), temp.Align()))
	}
	if start != nil {
		start.MoveBefore(call)
		o.memory.Moved(start)
	}
	call.ReplaceOperand(temp, c.dest.pointer)
	weakenTags(call, c.read)
	weakenTags(call, c.write)
	return true
}

// isPrivateSlot reports whether a temporary holds nothing but what a call puts there, and only the
// copy looks at that.
func (o *optimizer) isPrivateSlot(temp, call *ir.Instr, c copying) bool {
	isArgument, isCaptured := false, false
	for u := range temp.Uses() {
		switch user := u.Instr(); {
		case user == call && u.Index() < call.NumArgs():
			isArgument = true
			isCaptured = isCaptured || call.ArgCaptures(u.Index()) != ir.CaptureInfo{}
		case user != c.read && !user.IsLifetimeMarker():
			return false
		}
	}
	// In a loop, the call could find there what it left the last time.
	whole := alias.Location{Ptr: temp, Size: alias.Onward()}
	if !isArgument || o.aa.MayReach(call, call) && temp.Block() != call.Block() && !isUndefined(temp, o.lastWrite(call, whole)) {
		return false
	}
	if !isCaptured {
		return true
	}
	// The call must not be able to compare the two addresses, nor later code use the one that it kept.
	object := facts.UnderlyingObject(c.dest.pointer)
	if !alias.IsLocal(object) || o.aa.CapturedBefore(object, call, true) != ir.CapturesNothing {
		return false
	}
	for in := call.Next(); in.Op() != ir.Ret && (in.Intrinsic() != intrinsic.LifetimeEnd || in.Operand(0) != temp); in = in.Next() {
		if in.IsTerminator() || in != c.read && o.aa.ModRef(in, whole) != ir.NoModRef {
			return false
		}
	}
	return true
}

// obstacleToEarlyWrite says why the destination cannot be written as early as a call, or gives "".
// If the destination's lifetime starts only after the call, it gives that marker too.
func (o *optimizer) obstacleToEarlyWrite(call *ir.Instr, c copying) (start *ir.Instr, obstacle string) {
	for in := range o.accessesBetween(call, c.write, c.destLoc()) {
		if start != nil || in.Intrinsic() != intrinsic.LifetimeStart || !o.tree.AvailableAt(in.Operand(0), call) {
			return nil, "that is used between the call and the copy"
		}
		start = in
	}
	dest := c.dest.pointer
	switch {
	case !isWritable(facts.UnderlyingObject(dest)) || !o.facts.At(call).IsDereferenceable(dest, uint64(c.size), 1):
		return nil, "that may not be writable if the call does not return"
	case o.seenOnUnwind(dest, call, c.write):
		return nil, "an exception would let the caller see it half written"
	case o.aa.ModRef(call, alias.Location{Ptr: dest, Size: alias.Exactly(uint64(c.size))}) != ir.NoModRef:
		return nil, "the call may also reach that in another way"
	}
	// A tail call promises to leave this function's allocas alone.
	if call.Flags()&(ir.Tail|ir.MustTail) != 0 {
		return nil, "it is a tail call"
	}
	return start, ""
}

// isWritable reports whether an object can be written wherever it can be read, unseen by other threads.
func isWritable(object ir.Value) bool {
	if arg, ok := object.(*ir.Arg); ok {
		return arg.Attrs().Has(ir.AttrByVal) || arg.Attrs().Has(ir.AttrWritable) && arg.Attrs().Has(ir.AttrNoAlias)
	}
	return alias.IsLocal(object)
}
