// Package globals answers questions about globals that several passes ask.
package globals

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// OnlyCalledDirectly reports whether every use of a function is a call of it with its own type.
func OnlyCalledDirectly(f *ir.Function) bool {
	ir.RemoveDeadConstantUsers(f)
	for u := range f.Uses() {
		if !u.IsCallee() || u.Instr().CalledFunction() != f {
			return false
		}
	}
	return true
}

// HasMustTail reports whether a function makes or takes a musttail call, which fixes its signature.
func HasMustTail(f *ir.Function) bool {
	isMustTail := func(in *ir.Instr) bool { return in.Has(ir.MustTail) }
	return slices.ContainsFunc(slices.Collect(f.Users()), isMustTail) || slices.ContainsFunc(slices.Collect(f.Instrs()), isMustTail)
}

// Pinned is the set of those in llvm.used and llvm.compiler.used, which something unseen needs.
func Pinned(m *ir.Module) map[ir.Value]bool {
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

// WithoutUBPromises drops the attributes that passing poison would break with undefined behaviour.
func WithoutUBPromises(set *ir.AttrSet) *ir.AttrSet {
	return set.Without(ir.AttrNoUndef, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull)
}

// attributed is a function or a call.
type attributed interface {
	Attrs() ir.Attrs
	SetAttrs(ir.Attrs)
}

// ChangeAttrs changes the attributes of a function and of its direct calls alike.
func ChangeAttrs(f *ir.Function, change func(ir.Attrs) ir.Attrs) {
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

// ComdatOf puts an alias in the comdat of what it names.
func ComdatOf(g ir.Global) *ir.Comdat {
	if a, ok := g.(*ir.Alias); ok && !a.IsIFunc() {
		if target, ok := facts.UnderlyingObject(a.Target()).(ir.Global); ok {
			return target.Props().Comdat
		}
	}
	return g.Props().Comdat
}

// DoesNothing reports whether a function is sure to return at once.
func DoesNothing(f *ir.Function) bool {
	return !f.IsDeclaration() && !f.IsInterposable() && f.Entry().First().Op() == ir.Ret
}

// DropDefinition takes away a body, an initializer or a target, so that the global uses nothing.
func DropDefinition(g ir.Global, cx *passes.Context) {
	switch g := g.(type) {
	case *ir.Function:
		cx.DropAll(g)
		g.DeleteBody()
	case *ir.GlobalVar:
		g.SetInitializer(nil)
	case *ir.Alias:
		g.SetTarget(nil)
	}
}
