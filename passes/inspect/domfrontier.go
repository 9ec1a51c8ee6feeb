package inspect

import (
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
)

// DomFrontier prints the dominance frontier of each reachable block.
func DomFrontier(f *ir.Function, cx *passes.Context) {
	tree, names := cx.DomTree(f), print.New(f.Module())
	frontiers := tree.Frontiers()
	var text strings.Builder
	for b := range f.Blocks() {
		if tree.Reachable(b) {
			text.WriteString("  DomFrontier for BB " + names.Ref(b) + " is:\t")
			for _, member := range frontiers.Get(b) {
				text.WriteString(" " + names.Ref(member))
			}
			text.WriteString("\n")
		}
	}
	cx.Print("DominanceFrontier for function: " + f.Name() + "\n" + text.String())
}
