package globalopt

// This file simplifies a variable that only ever holds its initial value or one other.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes/edit"
)

func (o *optimizer) simplifyStoredOnce(g *ir.GlobalVar, use *usage) {
	other, isConstant := use.other.Operand(0).(ir.Constant)
	if !isConstant {
		return
	}
	_ = o.startWith(g, other, use) || o.assumeNotNull(g, other) || o.forwardStore(g, other, use) || o.shrinkToBool(g, other, use)
}

// startWith gives a variable that starts undefined the one value that is stored in it. It then never changes.
func (o *optimizer) startWith(g *ir.GlobalVar, other ir.Constant, use *usage) bool {
	// On a GPU, the memory of some address spaces cannot be initialized.
	if !ir.IsUndefOrPoison(g.Initializer()) || ir.IsUndefOrPoison(other) || g.Type().AddrSpace() != 0 || use.ordering > ir.Monotonic ||
		other.Type().IsScalable() || other.Type().AllocSize() != g.ValueType().AllocSize() || !isRelocatable(other) {
		return false
	}
	if other.Type() != g.ValueType() {
		props := g.Props()
		props.Align = fold.Alignment(g)
		g.SetProps(props)
	}
	o.did(g, "%v now starts as %v: it started undefined, and nothing else is stored in it", g, other)
	g.SetInitializer(other)
	return true
}

// assumeNotNull is for a pointer that is null or one known address. Where null would be undefined
// behaviour, it must be that address.
func (o *optimizer) assumeNotNull(g *ir.GlobalVar, target ir.Constant) (changed bool) {
	if !g.ValueType().IsPointer() || !ir.IsZero(g.Initializer()) || target.Type() != g.ValueType() {
		return false
	}
	loads, _, _ := directAccesses(g)
	for _, load := range loads {
		if load.Type() == target.Type() && load.IsUnordered() && !load.Function().NullIsValid(target.Type().AddrSpace()) {
			changed = o.redirectAccesses(g, load, target) || changed
		}
	}
	return changed
}

// redirectAccesses makes what accesses or calls a loaded pointer, or a constant offset from it, use target.
func (o *optimizer) redirectAccesses(g *ir.GlobalVar, load *ir.Instr, target ir.Constant) (changed bool) {
	type known struct {
		pointer *ir.Instr
		value   ir.Constant
	}
	found := []known{{load, target}}
	for i := 0; i < len(found); i++ {
		pointer, value := found[i].pointer, found[i].value
		for _, user := range slices.Collect(pointer.Users()) {
			if user.IsCall() && user.Callee() == pointer || user.Address() == pointer && !user.IsVolatile() {
				o.did(user, "this uses %v directly: %v holds that or null, which would be undefined behaviour here", value, g)
				user.ReplaceOperand(pointer, value)
				changed = true
			} else if moved := offsetConstant(user, value); moved != nil {
				found = append(found, known{user, moved})
			}
		}
	}
	for _, k := range slices.Backward(found) {
		if changed && !k.pointer.HasUses() {
			k.pointer.Erase()
		}
	}
	return changed
}

// offsetConstant is what a getelementptr with constant indices gives for another base, or nil.
func offsetConstant(gep *ir.Instr, base ir.Constant) ir.Constant {
	if gep.Op() != ir.GetElementPtr || !gep.Type().IsPointer() {
		return nil
	}
	operands := []ir.Constant{base}
	for _, index := range gep.OperandValues()[1:] {
		c, ok := index.(ir.Constant)
		if !ok {
			return nil
		}
		operands = append(operands, c)
	}
	return fold.GEPExpr(gep.ElemType(), 0, nil, operands...)
}

// forwardStore replaces the loads that always come after a variable's only store.
func (o *optimizer) forwardStore(g *ir.GlobalVar, stored ir.Constant, use *usage) (changed bool) {
	// A coroutine may go on in another thread, which has its own copy of a thread-local variable.
	f := use.other.Function()
	if use.stores != 1 || f.HasAttr(ir.AttrPresplitCoroutine) && differsByThread(g) {
		return false
	}
	loads, _, _ := directAccesses(g)
	for _, load := range loads {
		if load.Function() == f && load.IsSimple() && load.Type() == stored.Type() && o.overwritesBefore(use.other, load) {
			o.did(load, "%v is replaced by %v: the only store to %v always comes before it", load, stored, g)
			load.ReplaceWith(stored)
			changed = true
		}
	}
	return changed
}

// shrinkToBool keeps only whether a variable has its other value. Later passes then see that each
// load gives one of two constants.
func (o *optimizer) shrinkToBool(g *ir.GlobalVar, other ir.Constant, use *usage) bool {
	t, initial := g.ValueType(), g.Initializer()
	loads, stores, only := directAccesses(g)
	isPartial := func(in *ir.Instr) bool { return in.AccessType() != t }
	if !t.IsInt() && !t.IsAggregate() || t.IsBool() || !only || slices.ContainsFunc(loads, isPartial) || slices.ContainsFunc(stores, isPartial) {
		return false
	}
	if use.ordering != ir.NotAtomic {
		o.miss(g, "%v has only two values, but is not shrunk to a boolean: it is accessed atomically", g)
		return false
	}
	if ir.IsUndefOrPoison(initial) && g.Type().AddrSpace() != 0 {
		return false // as in startWith
	}
	o.did(g, "%v is shrunk to a boolean: it only ever holds %v or %v", g, initial, other)
	flag := o.addLike(g, "", o.m.Bool(false))
	describeFlag(flag, g, other)
	flags := map[ir.Value]ir.Value{initial: o.m.Bool(false), other: o.m.Bool(true)}
	for _, load := range loads {
		flags[load] = edit.Before(load).Add(ir.NewLoad(flag.ValueType(), flag, 1), load.Name()+".b")
	}
	for _, store := range stores {
		edit.Before(store).Add(ir.NewStore(flags[store.Operand(0)], flag, 1), "")
		store.Erase()
	}
	for _, load := range loads {
		if ir.IsZero(initial) && ir.IsOne(other) {
			load.ReplaceWithNew(ir.NewCast(ir.ZExt, flags[load], t))
		} else {
			load.ReplaceWithNew(ir.NewSelect(flags[load], other, initial))
		}
	}
	name := g.Name()
	g.Erase()
	flag.SetName(name)
	return true
}
