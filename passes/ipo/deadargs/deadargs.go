// Package deadargs removes unneeded arguments and results. It takes each for dead until something
// needs it, so one that is only passed round a recursion goes too.
package deadargs

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/globals"
)

// Run removes the arguments and results that nothing needs from the functions whose callers
// are all known. Callers of other functions pass poison for the arguments that the body ignores.
func Run(m *ir.Module, cx *passes.Context) {
	narrowSignatures(m, cx)
	for _, f := range m.Functions() {
		if f.HasExactDefinition() && f.HasUses() && !f.HasAttr(ir.AttrNaked) {
			passPoisonForUnused(f, cx)
		}
	}
}

func canChange(f *ir.Function) bool {
	hasOrdinaryBody := !f.IsDeclaration() && !f.HasAttr(ir.AttrNaked)
	callersAreKnown := f.Linkage().IsLocal() && globals.OnlyCalledDirectly(f)
	return hasOrdinaryBody && callersAreKnown && !globals.HasMustTail(f)
}

func passPoisonForUnused(f *ir.Function, cx *passes.Context) {
	for i, arg := range f.Args() {
		isCopied := arg.Attrs().Has(ir.AttrByVal) || arg.Attrs().Has(ir.AttrInAlloca) || arg.Attrs().Has(ir.AttrPreallocated)
		if arg.HasUses() || isCopied || arg.Attrs().Has(ir.AttrSwiftError) || arg.Attrs().Has(ir.AttrReturned) || arg.Type().IsToken() {
			continue
		}
		cx.Did(f, "%v ignores %v, so its callers pass poison", f, arg)
		ir.ReplaceAllUses(arg, ir.Poison(arg.Type())) // in debug records
		globals.ChangeAttrs(f, func(attrs ir.Attrs) ir.Attrs { return attrs.WithParam(i, globals.WithoutUBPromises(attrs.Param(i))) })
		for _, call := range slices.Collect(f.Users()) {
			if call.CalledFunction() == f {
				call.SetOperand(i, ir.Poison(arg.Type()))
			}
		}
	}
}
