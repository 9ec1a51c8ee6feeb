package ir

import "github.com/optplay/optplay/ir/intrinsic"

// This file says what an instruction may do besides giving its result, from its opcode and
// attributes alone.

// Memory is what a call may do to memory.
func (in *Instr) Memory() MemoryEffects {
	effects := in.Attrs().Fn.Memory()
	if callee, ok := in.Callee().(*Function); ok {
		effects &= callee.attrs.Fn.Memory() | in.bundleMemory()
		if callee.intrinsic != intrinsic.None && in.isVolatileCall() {
			effects = effects.With(InaccessibleMemory, ModAndRef) // it may work a device
		}
	}
	return effects
}

// bundleMemory is what a call's operand bundles add to its callee's effects.
func (in *Instr) bundleMemory() MemoryEffects {
	effects := NoMemory
	for _, span := range in.details().bundles {
		switch span.tag {
		case "ptrauth", "kcfi", "convergencectrl", "deactivation-symbol":
		case "deopt", "funclet":
			effects |= ReadsMemory
		default:
			effects = AnyMemory
		}
	}
	if effects != NoMemory && in.Intrinsic() == intrinsic.Assume {
		return NoMemory
	}
	return effects
}

// ArgModRef is what a call may do through one pointer argument, by that argument's attributes.
func (in *Instr) ArgModRef(i int) ModRef {
	allowed := func(s *AttrSet) ModRef {
		switch {
		case s.Has(AttrReadNone):
			return NoModRef
		case s.Has(AttrReadOnly), s.Has(AttrByVal):
			return Ref
		case s.Has(AttrWriteOnly):
			return Mod
		}
		return ModAndRef
	}
	if in.HasArgAttr(i, AttrByVal) {
		return Ref // whatever the callee does, it does to a copy
	}
	return allowed(in.Attrs().Param(i)) & (allowed(in.calleeAttrs().Param(i)) | in.bundleMemory().Any())
}

// ArgCaptures is what a call may capture of one operand.
func (in *Instr) ArgCaptures(i int) CaptureInfo {
	if i < in.NumArgs() && in.HasArgAttr(i, AttrByVal) {
		return CaptureInfo{}
	}
	own, callee := in.Attrs().Param(i).Captures(), in.calleeAttrs().Param(i).Captures()
	return CaptureInfo{Result: own.Result & callee.Result, Other: own.Other & callee.Other}
}

// MayReadMemory reports whether the instruction may read memory. An ordered store counts, because
// it synchronizes.
func (in *Instr) MayReadMemory() bool {
	switch in.op {
	case Load, VAArg, Fence, CmpXchg, AtomicRMW, CatchPad, CatchRet:
		return true
	case Store:
		return !in.IsUnordered()
	case Call, Invoke, CallBr:
		return in.Memory()&ReadsMemory != 0
	}
	return false
}

// MayWriteMemory reports whether the instruction may write memory. An ordered or volatile load counts.
func (in *Instr) MayWriteMemory() bool {
	switch in.op {
	case Store, VAArg, Fence, CmpXchg, AtomicRMW, CatchPad, CatchRet:
		return true
	case Load:
		return !in.IsUnordered()
	case Call, Invoke, CallBr:
		return in.Memory()&WritesMemory != 0
	}
	return false
}

// MayAccessMemory reports whether the instruction may read or write memory.
func (in *Instr) MayAccessMemory() bool { return in.MayReadMemory() || in.MayWriteMemory() }

// MayThrow reports whether an exception may leave the function from this instruction. One that an
// invoke throws goes along an edge, and does not count.
func (in *Instr) MayThrow() bool {
	switch in.op {
	case Call:
		return !in.HasFnAttr(AttrNoUnwind)
	case Invoke:
		pad := in.UnwindDest().FirstNonPhi()
		return pad != nil && pad.op == LandingPad && !pad.Has(Cleanup) && !pad.catchesAll()
	case CleanupRet, CatchSwitch:
		return in.UnwindDest() == nil
	}
	return in.op == Resume
}

// catchesAll reports whether a landingpad has "catch null", or a filter that lets nothing through.
func (in *Instr) catchesAll() bool {
	for _, clause := range in.Operands() {
		if t := clause.Type(); t.IsArray() && t.Len() == 0 || t.IsPointer() && IsZero(clause) {
			return true
		}
	}
	return false
}

// WillReturn reports whether the instruction is sure to finish, by returning or by unwinding.
func (in *Instr) WillReturn() bool {
	if in.op.IsCall() {
		return in.HasFnAttr(AttrWillReturn)
	}
	return in.op != Store || !in.Has(Volatile)
}

// MayHaveSideEffects reports whether the instruction may write memory, throw or never finish.
func (in *Instr) MayHaveSideEffects() bool {
	return in.MayWriteMemory() || in.MayThrow() || !in.WillReturn()
}

// AlwaysContinues reports whether control is sure to go on to the next instruction or to a successor.
func (in *Instr) AlwaysContinues() bool {
	return in.op != Ret && in.op != Unreachable && in.op != CatchPad && !in.MayThrow() && in.WillReturn()
}

// IsDroppable reports whether the instruction only states facts, so that its uses can be given up.
func (in *Instr) IsDroppable() bool {
	id := in.Intrinsic()
	return id == intrinsic.Assume || id == intrinsic.PseudoProbe || id == intrinsic.ExperimentalNoAliasScopeDecl
}

// DropPoisonPromises removes the flags, metadata and attributes that could make the result poison.
func (in *Instr) DropPoisonPromises() {
	in.DropFlags(PoisonFlags)
	for _, kind := range [...]MDKind{MDRange, MDNonNull, MDAlign} {
		in.SetMetadata(kind, nil)
	}
	if in.op.IsCall() {
		attrs := in.Attrs()
		attrs.Ret = attrs.Ret.Without(AttrRange, AttrAlign, AttrNonNull, AttrNoFPClass)
		in.SetAttrs(attrs)
	}
}

// DropUBPromises removes the metadata and attributes that would be undefined behaviour if they did
// not hold, so that the instruction can run where it did not before.
func (in *Instr) DropUBPromises() {
	in.KeepMetadata(MDAnnotation, MDRange, MDNonNull, MDAlign, MDProf)
	if !in.op.IsCall() {
		return
	}
	promises := []AttrKind{AttrNoUndef, AttrDereferenceable, AttrDereferenceableOrNull}
	attrs := in.Attrs()
	attrs.Ret = attrs.Ret.Without(promises...)
	for i, set := range attrs.Params {
		attrs = attrs.WithParam(i, set.Without(promises...))
	}
	in.SetAttrs(attrs)
}
