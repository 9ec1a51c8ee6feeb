package ipo

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// StripDeadPrototypes erases the declarations that nothing uses.
func StripDeadPrototypes(m *ir.Module, cx *passes.Context) {
	for _, g := range m.Globals() {
		ir.RemoveDeadConstantUsers(g)
		if g.IsDeclaration() && !g.HasUses() {
			cx.Did(g, "the declaration of %v is removed: nothing uses it", g)
			g.Erase()
		}
	}
}
