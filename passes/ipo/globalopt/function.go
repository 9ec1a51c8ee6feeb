package globalopt

// This file gives cheaper calls to the functions whose callers are all known, and cancels
// destructors that do nothing.

import (
	"slices"

	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/target"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/globals"
)

func (o *optimizer) visitFunction(f *ir.Function) {
	// The assembly in a naked function depends on how it is called.
	if f.HasAttr(ir.AttrNaked) || o.eraseIfDead(f) || isReserved(f) {
		return
	}
	// Unreachable code would count as uses, and may hold addresses that are computed from themselves.
	if at, ok := o.pruned[f]; !f.IsDeclaration() && (!ok || at != f.Epoch()) {
		o.changed = edit.PruneUnreachable(f, o.cx) || o.changed
		o.pruned[f] = f.Epoch()
	}
	o.markUnnamed(f, survey(f))
	if !f.Linkage().IsLocal() {
		return
	}
	if !globals.OnlyCalledDirectly(f) {
		if hasPlainConvention(f) {
			o.miss(f, "%v keeps its calling convention: its address is taken, so not all of its callers are known", f)
		}
		return
	}
	o.dropParamAttr(f, ir.AttrNest)
	if !hasPlainConvention(f) || f.ValueType().IsVariadic() || globals.HasMustTail(f) {
		return
	}
	o.dropParamAttr(f, ir.AttrInAlloca)
	if !hasParamAttr(f, ir.AttrPreallocated) && callersPassAlike(f) {
		o.did(f, "%v now uses the fast calling convention: all of its callers are known, and change with it", f)
		f.SetCallConv(ir.FastCallConv)
		for call := range f.Users() {
			call.SetCallConv(ir.FastCallConv)
		}
	}
}

// hasPlainConvention reports whether f is called as C functions or C++ methods are by default,
// and so not in a way that somebody chose.
func hasPlainConvention(f *ir.Function) bool {
	return f.CallConv() == ir.CCallConv || f.CallConv().String() == "x86_thiscallcc"
}

// callersPassAlike reports whether a function and its callers would agree on the fast convention, which
// uses whatever registers each has.
func callersPassAlike(f *ir.Function) bool {
	cargo := globals.OwnCargo(f)
	for call := range f.Users() {
		if f.Module().Target().ComparePassing(call.Function().Attrs().Fn, f.Attrs().Fn, cargo) == target.PassedOtherwise {
			return false
		}
	}
	return true
}

func hasParamAttr(f *ir.Function, kind ir.AttrKind) bool {
	return slices.ContainsFunc(f.Attrs().Params, func(set *ir.AttrSet) bool { return set.Has(kind) })
}

// dropParamAttr removes an attribute that only says where an argument is passed.
func (o *optimizer) dropParamAttr(f *ir.Function, kind ir.AttrKind) {
	if !hasParamAttr(f, kind) || globals.HasMustTail(f) {
		return
	}
	o.did(f, "%v loses the attribute %v: all of its callers are known, so they can pass an ordinary argument", f, kind.String())
	globals.ChangeAttrs(f, func(attrs ir.Attrs) ir.Attrs {
		for i, set := range attrs.Params {
			attrs = attrs.WithParam(i, set.Without(kind))
		}
		return attrs
	})
}

// dropEmptyDestructors erases the calls that ask for a function to be run at exit, if it does nothing.
func (o *optimizer) dropEmptyDestructors() {
	for _, name := range [...]string{"__cxa_atexit", "atexit"} {
		register := o.m.Function(name)
		if register == nil {
			continue
		}
		for _, call := range slices.Collect(register.Users()) {
			if call.IsErased() || call.Op() != ir.Call || libcall.Name(call) != name {
				continue
			}
			if f, ok := ir.StripPointerCasts(call.Operand(0)).(*ir.Function); ok && globals.DoesNothing(f) {
				o.did(call, "%v is no longer run at exit: it does nothing", f)
				call.ReplaceWith(ir.Zero(call.Type()))
			}
		}
	}
}
