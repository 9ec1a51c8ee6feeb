package ipo

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/globals"
)

// Internalize gives internal linkage to every definition but those named, as if the module were the
// whole program.
func Internalize(preserved []string) passes.ModulePass {
	preserved = slices.Concat(preserved, []string{"__stack_chk_fail", "__stack_chk_guard"}) // the code generator uses these
	return func(m *ir.Module, cx *passes.Context) {
		pinned := globals.Pinned(m)
		mustStay := func(g ir.Global) bool {
			variable, isVar := g.(*ir.GlobalVar)
			return !g.Linkage().IsLocal() && (g.IsDeclaration() || g.Linkage() == ir.AvailableExternallyLinkage ||
				g.Props().DLLStorage == ir.DLLExport || isVar && variable.VarProps().ExternallyInitialized ||
				pinned[g] || strings.HasPrefix(g.Name(), "llvm.") || slices.Contains(preserved, g.Name()))
		}
		members, visible := map[*ir.Comdat]int{}, map[*ir.Comdat]bool{}
		for _, g := range m.Globals() {
			if comdat := globals.ComdatOf(g); comdat != nil {
				members[comdat]++
				visible[comdat] = visible[comdat] || mustStay(g)
			}
		}
		for _, g := range m.Globals() {
			if mustStay(g) || visible[globals.ComdatOf(g)] {
				continue
			}
			if props := g.Props(); props.Comdat != nil {
				props.Comdat.Selection = "nodeduplicate"
				if members[props.Comdat] == 1 {
					props.Comdat = nil
				}
				g.SetProps(props)
			}
			if !g.Linkage().IsLocal() {
				cx.Did(g, "%v is now internal", g)
				g.SetLinkage(ir.InternalLinkage)
			}
		}
	}
}
