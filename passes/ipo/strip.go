package ipo

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/globals"
)

// Strip removes debug information, and every name that the linker does not need.
func Strip(m *ir.Module, cx *passes.Context) {
	debuginfo.Strip(m)
	pinned := globals.Pinned(m)
	for _, g := range m.Globals() {
		if _, isAlias := g.(*ir.Alias); !isAlias && g.Linkage().IsLocal() && !pinned[g] && g.Name() != "" {
			cx.Did(g, "%v loses its name: no other module can see it", g)
			g.SetName("")
		}
	}
	for _, f := range m.Functions() {
		for _, arg := range f.Args() {
			arg.SetName("")
		}
		for b := range f.Blocks() {
			b.SetName("")
			for in := range b.Instrs() {
				in.SetName("")
			}
		}
	}
	m.StripTypeNames()
}
