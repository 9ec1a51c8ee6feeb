// Calls of any function, and the intrinsics that move memory or state facts.

package instcombine

import (
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

func callPeepholes() []peephole {
	calls := ops(ir.Call, ir.Invoke)
	blocks := ids(intrinsic.Memcpy, intrinsic.Memmove, intrinsic.Memset, intrinsic.MemcpyInline, intrinsic.MemsetInline)
	return []peephole{
		{name: "idle-block-operation", sentence: "This copy or fill changes no byte.",
			calls: blocks, apply: (*combiner).idleBlockOperation},
		{name: "move-from-constant", sentence: "A constant cannot overlap what is written, so a plain copy will do.",
			calls: ids(intrinsic.Memmove), apply: (*combiner).moveFromConstant},
		{name: "known-alignment", sentence: "The address is known to be better aligned than the call says.",
			calls: blocks, apply: (*combiner).knownAlignment},
		{name: "small-block-operation", sentence: "So few bytes fit in one integer.",
			calls: blocks, apply: (*combiner).smallBlockOperation},
		{name: "empty-lifetime", sentence: "Nothing happens between the start of this lifetime and its end.",
			calls: ids(intrinsic.LifetimeEnd), apply: (*combiner).emptyLifetime},
		{name: "object-size", sentence: "The size of the object is known.",
			calls: ids(intrinsic.ObjectSize), apply: func(_ *combiner, call *ir.Instr) ir.Value { return libcall.LowerObjectSize(call, false) }},
		{name: "split-assumption", sentence: "Each half of the condition is assumed by itself.",
			calls: ids(intrinsic.Assume), apply: (*combiner).splitAssumption},
		{name: "needless-assumption", sentence: "What is assumed here is known without it.",
			calls: ids(intrinsic.Assume), apply: (*combiner).needlessAssumption},
		{name: "assumption-on-load", sentence: "That a loaded pointer is not null can be written on the load.",
			calls: ids(intrinsic.Assume), apply: (*combiner).assumptionOnLoad},
		{name: "needless-stack-restore", sentence: "The stack has not grown, or is restored again before that matters.",
			calls: ids(intrinsic.StackRestore), apply: (*combiner).needlessStackRestore},
		{name: "unused-scope", sentence: "No pair of accesses is told apart by this scope.",
			calls: ids(intrinsic.ExperimentalNoAliasScopeDecl), apply: (*combiner).unusedScope},
		{name: "call-cannot-throw", sentence: "The caller is nounwind, so no call that it does not catch can throw.",
			on: ops(ir.Call), stage: beforeRules, apply: (*combiner).callCannotThrow},
		{name: "allocation-size", sentence: "The result points to as many bytes as were asked for.",
			on: calls, stage: lastResort, apply: (*combiner).allocationSize},
		{name: "non-null-argument", sentence: "This argument is known not to be null.",
			on: calls, stage: lastResort, apply: (*combiner).nonNullArguments},
		{name: "returned-argument", sentence: "The function is declared to return this argument.",
			on: calls, stage: lastResort, apply: (*combiner).returnedArgument},
	}
}

func (c *combiner) idleBlockOperation(call *ir.Instr) ir.Value {
	to, from := call.Operand(0), call.Operand(1)
	if ir.IsZero(call.Operand(2)) {
		return c.drop()
	}
	if !call.IsVolatile() && (to == from || ir.IsPoison(from) || alias.IsConstant(alias.Around(to)) || isUntouchedAlloca(from)) {
		return c.drop()
	}
	return nil
}

// isUntouchedAlloca reports whether p has the only use of an alloca, which thus holds nothing.
func isUntouchedAlloca(p ir.Value) bool {
	for gep := once(p, ir.GetElementPtr); gep != nil; gep = once(p, ir.GetElementPtr) {
		p = gep.Operand(0)
	}
	return once(p, ir.Alloca) != nil
}

func (c *combiner) moveFromConstant(call *ir.Instr) ir.Value {
	if g, ok := ir.StripPointerCasts(call.Operand(1)).(*ir.GlobalVar); !ok || !g.IsReadOnly() || call.IsVolatile() {
		return nil
	}
	call.SetCallee(c.f.Module().Intrinsic(intrinsic.Memcpy, call.ElemType().Params()[:3]...))
	return call
}

func addArgAttrs(call *ir.Instr, i int, attrs ...ir.Attr) {
	call.SetAttrs(call.Attrs().WithParam(i, call.Attrs().Param(i).With(attrs...)))
}

func argAlign(call *ir.Instr, i int) uint64 { return call.Attrs().Param(i).Int(ir.AttrAlign) }

func (c *combiner) knownAlignment(call *ir.Instr) (changed ir.Value) {
	if call.IsVolatile() {
		return nil
	}
	for i := range 2 {
		if p := call.Operand(i); p.Type().IsPointer() {
			if known := c.q.Alignment(p); known > argAlign(call, i) {
				addArgAttrs(call, i, ir.Attr{Kind: ir.AttrAlign, Int: known})
				changed = call
			}
		}
	}
	return changed
}

func (c *combiner) smallBlockOperation(call *ir.Instr) ir.Value {
	size, ok := ir.AsInt(call.Operand(2))
	if !ok || !size.IsPowerOf2() || size.Log2() > 3 || call.IsVolatile() {
		return nil
	}
	t := call.Type().Context().Int(8 << size.Log2())
	access := func(in *ir.Instr) ir.Value {
		in.CopyMetadata(call, ir.MDTBAA, ir.MDAliasScope, ir.MDNoAlias, ir.MDParallelLoopAccess, ir.MDAccessGroup)
		if fields := call.Metadata(ir.MDTBAAStruct); fields != nil && fields.NumOperands() == 3 {
			if covered, ok := ir.MDAsInt(fields.Operand(1)); ok && covered.Limit(16) == size.Limit(16) {
				in.SetMetadata(ir.MDTBAA, fields.NodeAt(2))
			}
		}
		return c.b.Add(in, "")
	}
	var content ir.Value
	if isMemTransfer(call) {
		content = access(ir.NewLoad(t, call.Operand(1), max(argAlign(call, 1), 1)))
	} else if filler, ok := ir.AsInt(call.Operand(1)); ok {
		content = ir.ConstAP(t, filler.Splat(t.Bits()))
	} else {
		return nil
	}
	access(ir.NewStore(content, call.Operand(0), max(argAlign(call, 0), 1)))
	return c.drop()
}

func (c *combiner) emptyLifetime(end *ir.Instr) ir.Value {
	if c.f.HasAttr(ir.AttrSanitizeAddress) || c.f.HasAttr(ir.AttrSanitizeMemory) || c.f.HasAttr(ir.AttrSanitizeHWAddress) || c.f.HasAttr(ir.AttrSanitizeMemTag) {
		return nil // a sanitizer poisons the memory even so
	}
	prev := end.Prev()
	for n := 0; prev != nil && prev.IsLifetimeMarker() && n < maxUsesSearched; prev, n = prev.Prev(), n+1 {
		if prev.Intrinsic() == intrinsic.LifetimeStart && prev.Operand(0) == end.Operand(0) {
			c.erase(prev)
			return c.drop()
		}
	}
	return nil
}

func (c *combiner) splitAssumption(assume *ir.Instr) ir.Value {
	if assume.HasBundles() {
		return nil
	}
	state := func(cond ir.Value) { c.b.Intrinsic(intrinsic.Assume, nil, []ir.Value{cond}, "") }
	if x, y, ok := facts.LogicalAnd(assume.Operand(0)); ok {
		state(x)
		state(y)
		return c.drop()
	}
	if either := facts.Not(assume.Operand(0)); either != nil {
		if x, y, ok := facts.LogicalOr(either); ok {
			state(c.b.Not(x, ""))
			state(c.b.Not(y, ""))
			return c.drop()
		}
	}
	return nil
}

func (c *combiner) needlessAssumption(assume *ir.Instr) ir.Value {
	cond := assume.Operand(0)
	if ir.IsZero(cond) || ir.IsUndefOrPoison(cond) {
		c.markUnreachable()
		return c.drop()
	}
	if next := assume.Next(); next.Intrinsic() == intrinsic.Assume && next.Operand(0) == cond && !assume.HasBundles() {
		return c.drop()
	}
	return nil
}

func (c *combiner) assumptionOnLoad(assume *ir.Instr) ir.Value {
	test := ir.AsOp(assume.Operand(0), ir.ICmp)
	if test == nil || test.Predicate() != ir.NE || !ir.IsZero(test.Operand(1)) || assume.HasBundles() {
		return nil
	}
	load := ir.AsOp(test.Operand(0), ir.Load)
	if load == nil || !load.Type().IsPointer() || !c.q.At(load).AssumeHolds(assume) {
		return nil
	}
	load.SetMetadata(ir.MDNonNull, load.Type().Context().Tuple())
	load.SetMetadata(ir.MDNoUndef, load.Type().Context().Tuple())
	return c.drop()
}

// nextStackUse is the first instruction after another that may care about the stack pointer, or else the terminator.
func nextStackUse(in *ir.Instr) *ir.Instr {
	for in = in.Next(); !in.IsTerminator() && in.Op() != ir.Alloca; in = in.Next() {
		if in.IsCall() && (in.Intrinsic() == intrinsic.None || in.Intrinsic() == intrinsic.StackRestore) {
			break
		}
	}
	return in
}

func (c *combiner) needlessStackRestore(restore *ir.Instr) ir.Value {
	save, next := callOf(restore.Operand(0), intrinsic.StackSave), nextStackUse(restore)
	if save != nil && nextStackUse(save) == restore || next.Intrinsic() == intrinsic.StackRestore || next.Op() == ir.Ret || next.Op() == ir.Resume {
		return c.drop()
	}
	return nil
}

// scopeUses holds the alias scopes that some access is in, and those that some access is outside, with their lists.
type scopeUses struct{ inside, outside map[ir.Metadata]bool }

func (s *scopeUses) note(in *ir.Instr) {
	add := func(set map[ir.Metadata]bool, list *ir.MDNode) {
		if list != nil && !set[list] {
			set[list] = true
			for _, scope := range list.Operands() {
				set[scope] = true
			}
		}
	}
	inside, outside := in.Metadata(ir.MDAliasScope), in.Metadata(ir.MDNoAlias)
	if s.inside == nil && (inside != nil || outside != nil) {
		s.inside, s.outside = map[ir.Metadata]bool{}, map[ir.Metadata]bool{}
	}
	add(s.inside, inside)
	add(s.outside, outside)
}

func (c *combiner) unusedScope(declaration *ir.Instr) ir.Value {
	list, ok := declaration.Operand(0).(*ir.MetadataValue).Metadata().(*ir.MDNode)
	if !ok || c.scopes.inside[list.Operand(0)] && c.scopes.outside[list.Operand(0)] {
		return nil
	}
	return c.drop()
}

func (c *combiner) callCannotThrow(call *ir.Instr) ir.Value {
	if !c.f.HasAttr(ir.AttrNoUnwind) || call.HasFnAttr(ir.AttrNoUnwind) {
		return nil
	}
	attrs := call.Attrs()
	attrs.Fn = attrs.Fn.With(ir.Attr{Kind: ir.AttrNoUnwind})
	call.SetAttrs(attrs)
	return call
}

func (c *combiner) allocationSize(call *ir.Instr) ir.Value {
	if !call.Type().IsPointer() {
		return nil
	}
	size, ok := libcall.AllocationSize(call)
	kind := ir.AttrDereferenceableOrNull
	if call.HasRetAttr(ir.AttrNonNull) {
		kind = ir.AttrDereferenceable
	}
	if !ok || size == 0 || call.HasRetAttr(kind) {
		return nil
	}
	attrs := call.Attrs()
	attrs.Ret = attrs.Ret.With(ir.Attr{Kind: kind, Int: size})
	call.SetAttrs(attrs)
	return call
}

func (c *combiner) nonNullArguments(call *ir.Instr) (changed ir.Value) {
	if call.IsVolatile() || (call.Op() == ir.Call && libcall.Freed(call) != nil) {
		return nil
	}
	for i := range call.NumArgs() {
		switch p := call.Operand(i); {
		case !p.Type().IsPointer():
		case call.HasArgAttr(i, ir.AttrNonNull) || call.HasArgAttr(i, ir.AttrDereferenceable) && !c.f.NullIsValid(p.Type().AddrSpace()):
			if other := c.armThatIsNotNull(p); other != nil {
				changed = c.setOperand(call, i, other)
			}
		case c.q.IsNonZero(p):
			addArgAttrs(call, i, ir.Attr{Kind: ir.AttrNonNull})
			changed = call
		}
	}
	return changed
}

func (c *combiner) returnedArgument(call *ir.Instr) ir.Value {
	if !call.HasUses() || call.Has(ir.MustTail) {
		return nil
	}
	for i := range call.NumArgs() {
		if call.HasArgAttr(i, ir.AttrReturned) && call.Operand(i).Type() == call.Type() {
			return call.Operand(i)
		}
	}
	return nil
}
