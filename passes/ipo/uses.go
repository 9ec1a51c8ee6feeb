package ipo

// This file answers questions about globals that several passes ask.

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// onlyCalledDirectly reports whether every use of a function is a call of it with its own type.
func onlyCalledDirectly(f *ir.Function) bool {
	ir.RemoveDeadConstantUsers(f)
	for u := range f.Uses() {
		if !u.IsCallee() || u.Instr().CalledFunction() != f {
			return false
		}
	}
	return true
}

// hasMustTail reports whether a function makes or takes a musttail call, which fixes its signature.
func hasMustTail(f *ir.Function) bool {
	isMustTail := func(in *ir.Instr) bool { return in.Has(ir.MustTail) }
	return slices.ContainsFunc(slices.Collect(f.Users()), isMustTail) || slices.ContainsFunc(slices.Collect(f.Instrs()), isMustTail)
}

// pinnedGlobals is the set of those in llvm.used and llvm.compiler.used, which something unseen needs.
func pinnedGlobals(m *ir.Module) map[ir.Value]bool {
	pinned := map[ir.Value]bool{}
	for _, name := range [...]string{"llvm.used", "llvm.compiler.used"} {
		if list, ok := m.Global(name).(*ir.GlobalVar); ok && ir.AsConst(list.Initializer()) != nil {
			for _, member := range ir.AsConst(list.Initializer()).Operands() {
				pinned[ir.StripPointerCasts(member)] = true
			}
		}
	}
	return pinned
}

// withoutUBPromises drops the attributes that passing poison would break with undefined behaviour.
func withoutUBPromises(set *ir.AttrSet) *ir.AttrSet {
	return set.Without(ir.AttrNoUndef, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull)
}

// attributed is a function or a call.
type attributed interface {
	Attrs() ir.Attrs
	SetAttrs(ir.Attrs)
}

// changeAttrs changes the attributes of a function and of its direct calls alike.
func changeAttrs(f *ir.Function, change func(ir.Attrs) ir.Attrs) {
	holders := []attributed{f}
	for call := range f.Users() {
		if call.CalledFunction() == f {
			holders = append(holders, call)
		}
	}
	for _, holder := range holders {
		holder.SetAttrs(change(holder.Attrs()))
	}
}
