package globalopt

// This file chooses what to do with a variable, and handles those that are never read or never changed.

import (
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

func (o *optimizer) visitVariable(g *ir.GlobalVar) {
	if initial := g.Initializer(); initial != nil {
		if folded := fold.Constant(initial); folded != initial {
			o.cx.Did(g, "the address arithmetic in the initializer of %v is folded", g)
			g.SetInitializer(folded)
		}
	}
	if o.eraseIfDead(g) || isReserved(g) {
		return
	}
	use := survey(g)
	o.markUnnamed(g, use)
	switch {
	case g.IsReadOnly() || g.IsDeclaration():
	case !g.Linkage().IsLocal():
		if use.escape == nil && use.read && use.values == onlyInitial {
			o.miss(g, "%v is never changed here, but is not made constant: another module may change it", g)
		}
	case use.escape != nil:
		o.explainEscape(g, use.escape)
	default:
		o.simplifyVariable(g, use)
	}
}

func (o *optimizer) explainEscape(g *ir.GlobalVar, u *ir.Use) {
	switch in := u.Instr(); {
	case in == nil:
		o.miss(g, "%v is left alone: its address is part of another constant", g)
	case in.IsVolatile():
		o.miss(in, "%v is left alone: this access is volatile", g)
	case in.Address() == u.Value() && in.IsAtomic():
		o.miss(in, "%v is left alone: this instruction updates it atomically", g)
	default:
		o.miss(in, "%v is left alone: its address escapes here, so not all of its accesses are known", g)
	}
}

// simplifyVariable is given a variable whose every access is known.
func (o *optimizer) simplifyVariable(g *ir.GlobalVar, use *usage) {
	switch {
	case o.localize(g, use):
		return
	case !use.read:
		o.dropUnreadStores(g)
		o.eraseIfDead(g)
		return
	// Even a store that changes nothing has a place in the one order of all seq_cst accesses.
	case use.values == onlyInitial && (use.stores == 0 || use.ordering != ir.SeqCst):
		if o.makeConstant(g, use); o.eraseIfDead(g) {
			return
		}
	}
	if g.ValueType().IsAggregate() && o.split(g) {
		return
	}
	if use.values == oneOther {
		o.simplifyStoredOnce(g, use)
	}
}

// makeConstant folds the loads of a variable that always holds its initial value, and erases the stores.
func (o *optimizer) makeConstant(g *ir.GlobalVar, use *usage) {
	// Some targets do an atomic load by writing, which memory that is read-only would not allow.
	if props := g.VarProps(); use.ordering == ir.NotAtomic {
		o.did(g, "%v becomes a constant: nothing ever changes it", g)
		props.Constant = true
		g.SetVarProps(props)
	}
	for _, in := range accessorsOf(g) {
		if in.IsErased() {
			continue
		}
		if in.Op() == ir.Store {
			o.did(in, "this store is removed: %v holds that value already", g)
			eraseWithOperands(in)
		} else if value := initialValueRead(in, g); value != nil {
			o.did(in, "%v is replaced by %v: %v never changes", in, value, g)
			ir.ReplaceAllUses(in, value)
			eraseWithOperands(in)
		}
	}
}

// initialValueRead is what an instruction would load from g's initializer, or nil.
func initialValueRead(load *ir.Instr, g *ir.GlobalVar) ir.Constant {
	if load.Op() != ir.Load {
		return nil
	}
	if value := fold.LoadUniform(load.Type(), g.Initializer()); value != nil {
		return value
	}
	if offset, ok := offsetIn(g, load.Address(), true); ok {
		return fold.LoadAt(load.Type(), g.Initializer(), offset)
	}
	return nil
}

// offsetIn is how far an address that is sure to be in g is from its start, if that is a constant.
func offsetIn(g *ir.GlobalVar, address ir.Value, throughThreadLocal bool) (offset int64, ok bool) {
	for address != g {
		step := ir.AsOperator(address)
		if step.Op() == ir.GetElementPtr {
			n, ok := ir.ConstantOffset(step)
			if !ok {
				return 0, false
			}
			offset += n
		} else if in := ir.AsInstr(address); in != nil && in.Intrinsic() == intrinsic.ThreadLocalAddress && !throughThreadLocal {
			return 0, false
		}
		address = step.Operand(0)
	}
	// The sum wraps as an index does.
	spare := max(64-g.Type().IndexType().Bits(), 0)
	return offset << spare >> spare, true
}

// eraseWithOperands erases an instruction, and what was computed only for it.
func eraseWithOperands(in *ir.Instr) {
	operands := in.OperandValues()
	in.Erase()
	for _, operand := range operands {
		if in := ir.AsInstr(operand); in != nil && !in.IsErased() {
			edit.EraseIfDead(in)
		}
	}
}

// dropUnreadStores erases the writes to a variable that nothing reads. Those stay that may keep the
// last pointer to a heap object: a leak checker does read them.
func (o *optimizer) dropUnreadStores(g *ir.GlobalVar) {
	isRoot := g.Linkage() != ir.PrivateLinkage && holdsPointer(g.ValueType())
	for _, in := range accessorsOf(g) {
		switch {
		case in.IsErased() || in.Op() != ir.Store && !in.IsMemIntrinsic():
		case isRoot && mayKeepHeapPointer(in):
			o.miss(in, "this write stays although %v is never read: a leak checker may look for the pointer there", g)
		default:
			o.did(in, "this write is removed: %v is never read", g)
			eraseWithOperands(in)
		}
	}
}

func holdsPointer(t *ir.Type) bool {
	for work := []*ir.Type{t}; len(work) > 0; {
		t, work = work[len(work)-1], work[:len(work)-1]
		switch {
		case t.Scalar().IsPointer():
			return true
		case t.IsArray():
			work = append(work, t.Elem())
		case t.IsStruct():
			work = append(work, t.Fields()...)
		}
	}
	return false
}

// mayKeepHeapPointer reports whether a write may store the address of a heap object that would
// still be allocated without it.
func mayKeepHeapPointer(write *ir.Instr) bool {
	if !ir.IsConstant(write.Operand(destination(write))) {
		return true
	}
	v := write.Operand(1 - destination(write))
	if write.IsMemIntrinsic() && v.Type().IsPointer() {
		source, ok := v.(*ir.GlobalVar)
		return !ok || !source.IsReadOnly()
	}
	for !ir.IsConstant(v) {
		in := ir.AsInstr(v)
		switch {
		case in == nil || !in.HasOneUse():
			return true
		case in.Op() == ir.Alloca:
			return false
		case in.Op() == ir.Call:
			return !libcall.IsRemovableAllocation(in)
		case !in.Op().IsCast() && in.Op() != ir.GetElementPtr:
			return true
		}
		v = in.Operand(0)
	}
	return false
}

// destination is the number of the operand that says where a store, memset or memcpy writes.
func destination(write *ir.Instr) int {
	if write.Op() == ir.Store {
		return 1
	}
	return 0
}

// addLike adds a variable just before g, with g's properties but other content.
func (o *optimizer) addLike(g *ir.GlobalVar, name string, initial ir.Constant) *ir.GlobalVar {
	fresh := o.m.NewGlobalVar(name, initial.Type(), g.Type().AddrSpace())
	props, varProps := g.Props(), g.VarProps()
	props.Linkage, props.Comdat, varProps.Constant = ir.InternalLinkage, nil, false
	fresh.SetProps(props)
	fresh.SetVarProps(varProps)
	fresh.SetInitializer(initial)
	o.m.AddBefore(fresh, g)
	return fresh
}
