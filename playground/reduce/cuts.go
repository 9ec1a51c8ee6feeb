package reduce

// The kinds of edit, in the order in which they are tried, and those that remove whole globals.

import (
	"iter"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
)

// cut is one kind of edit. It need not keep the module's meaning, nor always keep it valid.
type cut struct {
	stage string
	// list changes nothing, and gives the same edits whenever it is given the same text. Any run of them may be
	// made, so each must allow for what those before it have erased.
	list func(*ir.Module) edits
}

type edits []func()

func (e *edits) add(change func()) { *e = append(*e, change) }

var coarseCuts = []cut{
	{"debug information", debugInfo},
	{"functions", bodies},
	{"globals", unusedGlobals},
}

var cuts = slices.Concat(coarseCuts, []cut{
	{"globals", initializers},
	{"blocks", unreachableCode},
	{"blocks", earlyReturns},
	{"blocks", branchesTo(0)},
	{"blocks", branchesTo(1)},
	{"blocks", switchCases},
	{"blocks", orphanBlocks},
	{"blocks", needlessBlocks},
	{"instructions", promotions},
	{"instructions", replaceBy(standIn)},
	{"instructions", replaceBy(storedValue)},
	{"instructions", replaceBy(ownOperand(0))},
	{"instructions", replaceBy(ownOperand(1))},
	{"instructions", replaceBy(ownOperand(2))},
	{"instructions", replaceBy(newArgument)},
	{"instructions", earlierResults},
	{"operands", plainOperands},
	{"signatures", unusedParameters},
	{"signatures", voidResults},
	{"attributes", attributes},
	{"attributes", flags},
	{"attributes", properties},
	{"metadata", attachments},
	{"metadata", nodeOperands},
})

func defined(m *ir.Module) []*ir.Function {
	return slices.DeleteFunc(slices.Clone(m.Functions()), (*ir.Function).IsDeclaration)
}

func instrs(m *ir.Module) iter.Seq[*ir.Instr] {
	return func(yield func(*ir.Instr) bool) {
		for _, f := range m.Functions() {
			for in := range f.Instrs() {
				if !yield(in) {
					return
				}
			}
		}
	}
}

func debugInfo(m *ir.Module) edits { return edits{func() { debuginfo.Strip(m) }} }

// bodies turns functions into declarations.
func bodies(m *ir.Module) (list edits) {
	for _, f := range defined(m) {
		list.add(func() {
			dropAliasesOf(f)
			f.DeleteBody()
			for _, a := range slices.Clone(f.Attachments()) {
				f.SetMetadata(a.Kind, nil)
			}
			f.SetProps(ir.Props{})
		})
	}
	return list
}

// dropAliasesOf is for a global that is about to lose its definition, which an alias needs.
func dropAliasesOf(g ir.Global) {
	for _, u := range slices.Collect(g.Uses()) {
		if alias, ok := u.User().(*ir.Alias); ok && alias.Type() == g.Type() {
			dropAliasesOf(alias)
			ir.ReplaceAllUses(alias, g)
			alias.Erase()
		}
	}
}

func unusedGlobals(m *ir.Module) (list edits) {
	for _, g := range m.Globals() {
		if !g.HasUses() {
			list.add(g.Erase)
		}
	}
	return list
}

// initializers makes variables zero, or turns them into declarations.
func initializers(m *ir.Module) (list edits) {
	for _, g := range m.Vars() {
		if g.IsDeclaration() {
			continue
		}
		if !ir.IsZero(g.Initializer()) && hasZero(g.ValueType()) {
			list.add(func() { g.SetInitializer(ir.Zero(g.ValueType())) })
		}
		list.add(func() {
			dropAliasesOf(g)
			g.SetInitializer(nil)
			g.SetProps(ir.Props{})
		})
	}
	return list
}
