package ipo

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/globals"
)

// ElimAvailExtern makes declarations of the definitions that are only there to be looked at, since
// another module has the real ones.
func ElimAvailExtern(m *ir.Module, cx *passes.Context) {
	for _, g := range m.Globals() {
		if _, isAlias := g.(*ir.Alias); !isAlias && g.Linkage() == ir.AvailableExternallyLinkage {
			cx.Did(g, "%v is now only declared: another module defines it", g)
			globals.DropDefinition(g, cx)
			g.SetLinkage(ir.ExternalLinkage)
		}
	}
}
