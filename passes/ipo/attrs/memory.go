package attrs

// This file infers the memory attribute: which parts of memory a caller may see read or written.

import (
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

func (g *group) inferMemory() {
	var effects, passedAround ir.MemoryEffects
	for _, f := range g.functions {
		own, passed := g.bodyEffects(f)
		if effects, passedAround = effects|own, passedAround|passed; effects == ir.AnyMemory {
			return
		}
	}
	// What one member does to its arguments, it does to whatever the others pass to it.
	effects |= passedAround & everywhere(effects.On(ir.ArgMemory))
	for _, f := range g.functions {
		old := f.Attrs().Fn.Memory()
		if narrowed := old & effects; narrowed != old {
			f.SetAttrs(f.Attrs().WithMemory(narrowed))
			g.cx.Did(f, "%v %s", f, describeEffects(narrowed))
		}
	}
}

// bodyEffects gives the effects of a function, less those of its calls within the group, and the parts of
// memory that it passes to those calls.
func (g *group) bodyEffects(f *ir.Function) (effects, passed ir.MemoryEffects) {
	declared := f.Attrs().Fn.Memory()
	for _, arg := range f.Args() {
		if isConsumed(arg) {
			effects = only(ir.ArgMemory, ir.ModAndRef)
		}
	}
	for in := range f.Instrs() {
		if g.callsMember(in) && !in.HasBundles() {
			passed |= argumentEffects(in, ir.ModAndRef)
			effects |= copyEffects(in)
			continue
		}
		own := instrEffects(in) & declared
		if own == ir.AnyMemory {
			what, which := culprit(in)
			g.cx.Missed(in, "%v may read and write any memory, because %s%v may", f, what, which)
			return own, passed
		}
		effects |= own
	}
	return effects & declared, passed
}

// isConsumed reports whether the call itself overwrites what an argument points to.
func isConsumed(arg *ir.Arg) bool {
	return arg.Attrs().Has(ir.AttrInAlloca) || arg.Attrs().Has(ir.AttrPreallocated)
}

func instrEffects(in *ir.Instr) ir.MemoryEffects {
	if in.IsCall() {
		return callEffects(in)
	}
	access := ir.NoModRef
	if in.MayReadMemory() {
		access |= ir.Ref
	}
	if in.MayWriteMemory() {
		access |= ir.Mod
	}
	switch {
	case access == ir.NoModRef || in.Address() == nil:
		return everywhere(access)
	case max(in.Ordering(), in.Atomic().Failure) > ir.Monotonic:
		return ir.AnyMemory // it lets another thread's work show, as a lock does
	case in.IsVolatile():
		return accessEffects(alias.Of(in), access) | only(ir.InaccessibleMemory, access)
	}
	return accessEffects(alias.Of(in), access)
}

func callEffects(call *ir.Instr) ir.MemoryEffects {
	if call.Intrinsic() == intrinsic.PseudoProbe {
		return ir.NoMemory
	}
	callee := alias.Effects(call)
	// The callee may find our own arguments in other memory, where they were stored.
	effects := callee.With(ir.ArgMemory, callee.On(ir.OtherMemory))
	return effects | argumentEffects(call, callee.On(ir.ArgMemory)) | copyEffects(call)
}

// argumentEffects is the effect of accessing all that a call's arguments point to.
func argumentEffects(call *ir.Instr, access ir.ModRef) (effects ir.MemoryEffects) {
	if access == ir.NoModRef {
		return ir.NoMemory
	}
	if call.ForwardsVarargs() {
		effects = only(ir.ArgMemory, access)
	}
	for i := range call.NumArgs() {
		if arg := call.Operand(i); arg.Type().Scalar().IsPointer() {
			effects |= accessEffects(alias.Location{Ptr: arg, Tags: alias.TagsOf(call)}, access)
		}
	}
	return effects
}

// copyEffects is the effect of copying a call's byval arguments, which happens whatever the callee does.
func copyEffects(call *ir.Instr) (effects ir.MemoryEffects) {
	for i := range call.NumArgs() {
		if arg := call.Operand(i); arg.Type().IsPointer() && call.HasArgAttr(i, ir.AttrByVal) {
			effects |= accessEffects(alias.Around(arg), ir.Ref)
		}
	}
	return effects
}

// accessEffects sorts an access into the parts of memory. The stack and constants are in none.
func accessEffects(loc alias.Location, access ir.ModRef) ir.MemoryEffects {
	object, visible := facts.UnderlyingObject(loc.Ptr), ir.NoModRef
	objects := []ir.Value{object}
	if ir.AsOp(object, ir.Phi) != nil || ir.AsOp(object, ir.Select) != nil {
		if objects = facts.UnderlyingObjects(object); len(objects) == 1 {
			object = objects[0]
		}
	}
	for _, candidate := range objects {
		if ir.AsOp(candidate, ir.Alloca) == nil {
			visible |= alias.Mask(alias.Location{Ptr: candidate, Tags: loc.Tags})
		}
	}
	access &= visible
	if _, isArg := object.(*ir.Arg); isArg {
		return only(ir.ArgMemory, access)
	}
	effects := only(ir.OtherMemory, access) | only(ir.ErrnoMemory, access)
	if !alias.IsIdentified(object) {
		effects |= only(ir.ArgMemory, access)
	}
	return effects
}

func only(kind ir.MemoryKind, access ir.ModRef) ir.MemoryEffects {
	return ir.NoMemory.With(kind, access)
}

func everywhere(access ir.ModRef) ir.MemoryEffects { return ir.ReadsMemory * ir.MemoryEffects(access) }

func describeEffects(effects ir.MemoryEffects) string {
	verb := [...]string{ir.Ref: "only reads", ir.Mod: "only writes", ir.ModAndRef: "reads and writes only"}[effects.Any()]
	switch {
	case effects == ir.NoMemory:
		return "touches no memory that its caller can see"
	case effects.OnlyTouches(ir.ArgMemory):
		return verb + " memory that its arguments point to"
	case effects.Any() != ir.ModAndRef:
		return verb + " memory"
	}
	return "gets a memory attribute: there are parts of memory that it never reads, or never writes"
}
