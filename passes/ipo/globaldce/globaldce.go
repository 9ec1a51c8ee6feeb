// Package globaldce removes the globals that nothing needs.
//
// Like a garbage collector, globaldce marks what can be reached from the globals that other modules
// may need, and sweeps the rest.
package globaldce

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/globals"
)

// New gives a pass that erases the functions, variables and aliases that nothing visible leads to. With
// wholeProgram, the module holds every class that its linkage unit has.
func New(wholeProgram bool) passes.ModulePass {
	return func(m *ir.Module, cx *passes.Context) {
		dropEmptyConstructors(m, cx)
		if wholeProgram {
			sweepGlobals(m, findVirtualCalls(m, linkageUnitVisibility), cx)
		} else {
			sweepGlobals(m, findVirtualCalls(m, translationUnitVisibility), cx)
		}
	}
}

func sweepGlobals(m *ir.Module, virtual virtualCalls, cx *passes.Context) {
	all := m.Globals()
	groups := map[*ir.Comdat][]ir.Value{}
	var work []ir.Value
	for _, g := range all {
		if comdat := globals.ComdatOf(g); comdat != nil {
			groups[comdat] = append(groups[comdat], g)
		}
		if !g.IsDeclaration() && !g.Linkage().IsDiscardable() {
			work = append(work, g)
		}
	}
	live := map[ir.Value]bool{}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if live[v] {
			continue
		}
		live[v] = true
		if virtual.closed[v] {
			work = appendNonMethods(work, v.(*ir.GlobalVar).Initializer())
		} else {
			work = append(appendMentions(work, v), virtual.targets[v]...)
		}
		if g, ok := v.(ir.Global); ok { // the linker keeps a comdat whole
			work = append(work, groups[globals.ComdatOf(g)]...)
			delete(groups, globals.ComdatOf(g))
		}
	}
	dead := slices.DeleteFunc(all, func(g ir.Global) bool { return live[g] })
	for _, g := range dead {
		cx.Did(g, "%v is removed: nothing that is kept uses it", g)
		globals.DropDefinition(g, cx)
	}
	for _, g := range dead {
		ir.RemoveDeadConstantUsers(g)
		if g.HasUses() { // by a slot that nothing loads
			ir.ReplaceAllUses(g, ir.Zero(g.Type()))
		}
		g.Erase()
	}
}

// appendMentions adds the globals, and the constants that hold globals, that a value uses directly.
func appendMentions(work []ir.Value, v ir.Value) []ir.Value {
	add := func(operand ir.Value) {
		if c := ir.AsConst(operand); (c == nil && ir.IsConstant(operand)) || (c != nil && c.MentionsGlobal()) {
			work = append(work, operand)
		}
	}
	switch v := v.(type) {
	case *ir.Const:
		for _, operand := range v.Operands() {
			add(operand)
		}
	case *ir.GlobalVar:
		add(v.Initializer())
	case *ir.Alias:
		add(v.Target())
	case *ir.Function:
		add(v.Extra(ir.Personality))
		add(v.Extra(ir.PrefixData))
		add(v.Extra(ir.PrologueData))
		for in := range v.Instrs() {
			for _, operand := range in.Operands() {
				add(operand)
			}
		}
	}
	return work
}

func dropEmptyConstructors(m *ir.Module, cx *passes.Context) {
	list, ok := m.Global("llvm.global_ctors").(*ir.GlobalVar)
	if !ok || ir.AsConst(list.Initializer()) == nil {
		return
	}
	entries := ir.AsConst(list.Initializer()).Operands()
	kept := slices.DeleteFunc(slices.Clone(entries), func(entry ir.Constant) bool {
		f, ok := entry.(*ir.Const).Element(1).(*ir.Function)
		isEmpty := ok && globals.DoesNothing(f)
		if isEmpty {
			cx.Did(f, "%v is no longer run at start-up: it does nothing", f)
		}
		return isEmpty
	})
	if len(kept) < len(entries) {
		list.SetInitializer(ir.Aggregate(ir.ArrayOf(uint64(len(kept)), list.ValueType().Elem()), kept))
	}
}
