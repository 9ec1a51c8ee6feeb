package inspect

import (
	"fmt"
	"math"
	"strings"

	"github.com/optplay/optplay/analysis/profile"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
)

// BranchProbabilities prints how likely each edge is to be taken.
func BranchProbabilities(f *ir.Function, cx *passes.Context) {
	branches, names := profile.BranchAnalysis.Of(f, &cx.Cache), print.New(f.Module())
	var text strings.Builder
	fmt.Fprintf(&text, "Printing analysis 'Branch Probability Analysis' for function '%s':\n---- Branch Probabilities ----\n", f.Name())
	for b := range f.Blocks() {
		for succ := range b.Succs() {
			p := branches.Between(b, succ)
			fmt.Fprintf(&text, "  edge %s -> %s probability is 0x%08x / 0x%08x = %.2f%%",
				names.Ref(b), names.Ref(succ), p, profile.Certain, math.RoundToEven(p.Float()*10000)/100)
			if p > profile.Certain/5*4+2 {
				text.WriteString(" [HOT edge]")
			}
			text.WriteString("\n")
		}
	}
	cx.Print(text.String())
}
