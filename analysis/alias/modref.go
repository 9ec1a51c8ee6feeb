package alias

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// This file says whether an instruction may read (Ref) or write (Mod) a location.

// ModRef is what an instruction may do to a location. An ordered atomic access counts as reading and
// writing all memory, because it lets another thread's work show. Volatility is left to the caller.
func (a *Analysis) ModRef(in *ir.Instr, loc Location) ir.ModRef {
	effect := ir.ModAndRef
	switch in.Op() {
	case ir.Call, ir.Invoke, ir.CallBr:
		effect = a.callModRef(in, loc)
	case ir.Load, ir.Store:
		if in.Ordering() > ir.Unordered {
			a.note("An ordered atomic access lets the work of other threads show, so it counts as touching all memory.")
			return ir.ModAndRef
		}
		if a.Alias(Of(in), loc) == No {
			return ir.NoModRef
		}
		if in.Op() == ir.Load {
			return ir.Ref
		}
		effect = ir.Mod
	case ir.CmpXchg, ir.AtomicRMW, ir.VAArg:
		if max(in.Ordering(), in.Atomic().Failure) <= ir.Monotonic && a.Alias(Of(in), loc) == No {
			return ir.NoModRef
		}
		return ir.ModAndRef
	case ir.Fence, ir.CatchPad, ir.CatchRet:
	default:
		return ir.NoModRef
	}
	if effect == ir.NoModRef {
		return effect
	}
	mask := Mask(loc)
	if effect&^mask != 0 {
		a.note("What %v points to cannot change while the function runs.", loc.Ptr)
	}
	return effect & mask
}

// MayWrite reports whether an instruction may change a location.
func (a *Analysis) MayWrite(in *ir.Instr, loc Location) bool {
	return in.MayWriteMemory() && a.ModRef(in, loc).MayWrite()
}

// IsConstant reports whether a location cannot change while the function runs.
func IsConstant(loc Location) bool { return !Mask(loc).MayWrite() }

// Mask is the most that anything can do to a location that matters: nothing if it is constant for
// ever, and only Ref if it is while the function runs.
func Mask(loc Location) ir.ModRef {
	if isImmutable(loc.Tags.TBAA) {
		return ir.NoModRef
	}
	const maxObjects = 8
	mask := ir.NoModRef
	objects := append(make([]ir.Value, 0, maxObjects), facts.UnderlyingObject(loc.Ptr))
	for i := 0; i < len(objects); i++ {
		switch object := objects[i].(type) {
		case *ir.GlobalVar:
			if !object.VarProps().Constant {
				return ir.ModAndRef
			}
		case *ir.Arg:
			if attrs := object.Attrs(); !attrs.Has(ir.AttrNoAlias) || !attrs.Has(ir.AttrReadOnly) && !attrs.Has(ir.AttrReadNone) {
				return ir.ModAndRef
			}
			mask = ir.Ref
		case *ir.Instr:
			if object.Op() != ir.Phi && object.Op() != ir.Select || len(objects)+object.NumOperands() > maxObjects {
				return ir.ModAndRef
			}
			for _, choice := range object.Operands() {
				if choice = facts.UnderlyingObject(choice); choice.Type().IsPointer() && !slices.Contains(objects, choice) {
					objects = append(objects, choice)
				} else if choice.Type().IsVector() {
					return ir.ModAndRef
				}
			}
		default:
			return ir.ModAndRef
		}
	}
	return mask
}

// Effects is what a call may do to memory. Guards claim to write so that nothing moves across
// them, but change nothing that the program can see.
func Effects(call *ir.Instr) ir.MemoryEffects {
	switch call.Intrinsic() {
	case intrinsic.ExperimentalGuard, intrinsic.ExperimentalDeoptimize:
		return ir.ReadsMemory.With(ir.InaccessibleMemory, ir.ModAndRef)
	}
	return call.Memory()
}

func (a *Analysis) callModRef(call *ir.Instr, loc Location) ir.ModRef {
	if !a.asks(analysis.BasicAA) && a.tagsMayAlias(TagsOf(call), loc.Tags) {
		return ir.ModAndRef
	}
	effects := Effects(call)
	viaArgs, other, errno := effects.On(ir.ArgMemory), effects.On(ir.OtherMemory), effects.On(ir.ErrnoMemory)
	if viaArgs|other|errno == ir.NoModRef {
		a.note("The call's attributes say that it touches no memory that the program can see.")
		return ir.NoModRef
	}
	if !a.tagsMayAlias(TagsOf(call), loc.Tags) {
		return ir.NoModRef
	}
	a.refresh()
	object := facts.UnderlyingObject(loc.Ptr)
	alloca := ir.AsOp(object, ir.Alloca)
	if alloca != nil && avoidsCallersStack(call) {
		a.note("The call is marked tail, which promises that it does not touch %o.", alloca)
		return ir.NoModRef
	}
	if alloca != nil && call.Intrinsic() == intrinsic.StackRestore && !alloca.IsStaticAlloca() {
		a.note("Restoring the stack may free %o.", alloca)
		return ir.Mod
	}
	if other == ir.NoModRef {
		a.note("The call's attributes say that it reaches the program's objects only through its arguments.")
	}
	// After a longjmp, setjmp returns with whatever later code wrote, except to the stack.
	if other != ir.NoModRef && object != call && (alloca != nil || !call.HasFnAttr(ir.AttrReturnsTwice)) {
		switch escaped := a.escapedBefore(object, call, false); {
		case escaped == ir.CapturesNothing && (alloca != nil || !a.mayBeJumpedInto()):
			a.note("The address of %o has not been captured, so the call can reach it only through an argument.", object)
			other = ir.NoModRef
		case escaped == ir.CapturesNothing, escaped == ir.CapturesReadProvenance:
			a.note("Other code may read %o, but has not been given the right to write it.", object)
			other &= ir.Ref
		default:
			a.noteEscape(object)
			a.note("Nothing keeps the call from the memory behind %o, which other code can reach too.", object)
		}
	}
	effect := other
	if viaArgs&^effect != 0 {
		effect |= a.argsModRef(call, viaArgs, loc)
	}
	if errno&^effect != 0 && a.mayBeErrno(loc, object) {
		a.note("The call may touch errno, and %v may point to that.", loc.Ptr)
		effect |= errno
	}
	if effect == ir.ModAndRef && call.Intrinsic() == intrinsic.InvariantStart {
		return ir.Ref
	}
	if effect == ir.ModAndRef && libcall.IsLibraryNew(call) && a.Alias(Around(call), loc) == No {
		a.note("The library's operator new touches only the memory that it returns.")
		return ir.NoModRef
	}
	return effect
}

// mayBeJumpedInto reports whether the function calls setjmp or its like. Any other call may then longjmp
// to code that reads the function's private memory. No pass adds such a call, so the answer is kept.
func (a *Analysis) mayBeJumpedInto() bool {
	if a.setsJump == nil {
		a.setsJump = new(bool)
		for in := range a.function.Instrs() {
			*a.setsJump = *a.setsJump || in.IsCall() && in.HasFnAttr(ir.AttrReturnsTwice)
		}
	}
	return *a.setsJump
}

// avoidsCallersStack reports whether a call is marked tail, and copies no argument.
func avoidsCallersStack(call *ir.Instr) bool {
	if call.Flags()&(ir.Tail|ir.MustTail) == 0 {
		return false
	}
	for i := range call.NumArgs() {
		if call.HasArgAttr(i, ir.AttrByVal) {
			return false
		}
	}
	return call.Intrinsic() != intrinsic.StackRestore
}

// argsModRef is the part of the allowed effect that a call may have through its pointer operands.
func (a *Analysis) argsModRef(call *ir.Instr, allowed ir.ModRef, loc Location) (effect ir.ModRef) {
	for i := range call.NumOperands() - 1 {
		if !call.Operand(i).Type().Scalar().IsPointer() {
			continue
		}
		through, reached := operandAccess(call, i)
		through &= allowed
		if through&^effect == 0 {
			continue
		}
		a.note("The call is given %v, which is compared with %v.", reached.Ptr, loc.Ptr)
		if a.Alias(reached, loc) != No {
			effect |= through
		}
	}
	return effect
}

// operandAccess is what a call may do through an argument or a bundle operand, and where.
func operandAccess(call *ir.Instr, i int) (ir.ModRef, Location) {
	switch {
	case i < call.NumArgs():
		return call.ArgModRef(i), OfArg(call, i)
	case isDeoptState(call, i):
		return ir.Ref, Around(call.Operand(i))
	}
	return ir.ModAndRef, Around(call.Operand(i))
}

func (a *Analysis) mayBeErrno(loc Location, object ir.Value) bool {
	const intBytes = 4
	if loc.Size.IsPrecise() && loc.Size.bytes > intBytes || IsLocal(object) {
		return false
	}
	tags := a.function.Module().Named("llvm.errno.tbaa")
	return len(tags) == 0 || slices.ContainsFunc(tags, func(tag *ir.MDNode) bool { return typesMayAlias(tag, loc.Tags.TBAA) })
}

// ModRefOnCall is what an instruction may do that a call would notice or disturb: Mod if it writes
// what the call accesses, Ref if it reads what the call writes. For an instruction other than a call,
// any overlap is ModAndRef.
func (a *Analysis) ModRefOnCall(in, call *ir.Instr) ir.ModRef {
	if in.IsCall() {
		return a.callOnCall(in, call)
	}
	if loc := Of(in); in.MayAccessMemory() && (loc.Ptr == nil || in.Ordering() > ir.Unordered || a.ModRef(call, loc) != ir.NoModRef) {
		return ir.ModAndRef
	}
	return ir.NoModRef
}

// conflicts is the effects that matter to someone who has this one: reads do not mind reads.
func conflicts(effect ir.ModRef) ir.ModRef {
	switch {
	case effect.MayWrite():
		return ir.ModAndRef
	case effect.MayRead():
		return ir.Mod
	}
	return ir.NoModRef
}

func (a *Analysis) callOnCall(first, second *ir.Instr) ir.ModRef {
	mine, theirs := Effects(first), Effects(second)
	if first.Intrinsic() == intrinsic.ExperimentalGuard {
		mine = ir.ReadsMemory
	}
	if second.Intrinsic() == intrinsic.ExperimentalGuard {
		theirs = ir.ReadsMemory
	}
	possible := mine.Any() & conflicts(theirs.Any())
	if possible == ir.NoModRef {
		a.note("The attributes of the calls say that neither writes what the other could touch.")
		return ir.NoModRef
	}
	if !a.tagsMayAlias(TagsOf(first), TagsOf(second)) {
		return ir.NoModRef
	}
	effect := ir.NoModRef
	switch {
	case theirs.OnlyTouches(ir.ArgMemory):
		eachPointerArg(second, theirs, func(through ir.ModRef, loc Location) {
			effect |= a.ModRef(first, loc) & conflicts(through)
		})
	case mine.OnlyTouches(ir.ArgMemory):
		eachPointerArg(first, mine, func(through ir.ModRef, loc Location) {
			effect |= through & conflicts(a.ModRef(second, loc))
		})
	default:
		a.note("Neither call is known to keep to the memory that its arguments point to.")
		return possible
	}
	return effect & possible
}

func eachPointerArg(call *ir.Instr, effects ir.MemoryEffects, visit func(ir.ModRef, Location)) {
	for i := range call.NumOperands() - 1 {
		if call.Operand(i).Type().Scalar().IsPointer() {
			through, loc := operandAccess(call, i)
			visit(through&effects.On(ir.ArgMemory), loc)
		}
	}
}
