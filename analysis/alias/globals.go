package alias

// This file is the first half of LLVM's globals-aa: if a module never takes the address of one of its own
// variables, then no pointer that a function is given, or loads, can lead to that variable.

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
)

// For is Local, and also looks at how the rest of the module uses its variables if the cache asks for that.
func For(f *ir.Function, tree *dom.Tree, c *analysis.Cache) *Analysis {
	a := Local(f, tree, c)
	a.seesGlobals = c.GlobalsAA && a.asks(analysis.ModuleAA)
	return a
}

// isOnlyNamed reports whether an object is a variable that every access reaches by its name.
func (a *Analysis) isOnlyNamed(object ir.Value) bool {
	global, ok := object.(*ir.GlobalVar)
	if !a.seesGlobals || !ok || !global.Linkage().IsLocal() {
		return false
	}
	taken, known := a.addressTaken[global]
	if !known {
		if a.addressTaken == nil {
			a.addressTaken = map[*ir.GlobalVar]bool{}
		}
		taken = isAddressTaken(global)
		a.addressTaken[global] = taken
	}
	return !taken
}

// isAddressTaken is stricter than capture tracking: a callee that keeps no copy still has one in its argument.
func isAddressTaken(global *ir.GlobalVar) bool {
	budget := maxUses
	for work := []ir.Value{global}; len(work) > 0; {
		pointer := work[len(work)-1]
		work = work[:len(work)-1]
		for use := range pointer.Uses() {
			budget--
			switch in := use.Instr(); {
			case budget < 0:
				return true
			case definedBy(use.User(), ir.GetElementPtr):
				work = append(work, use.User())
			case in == nil:
				return true
			case in.Op() == ir.Load, in.Op() == ir.Store && use.Index() == 1, in.Op() == ir.ICmp:
			case !in.IsMemIntrinsic() || use.Index() >= in.NumArgs():
				return true
			}
		}
	}
	return false
}
