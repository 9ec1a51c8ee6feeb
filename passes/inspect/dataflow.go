package inspect

import (
	"strings"

	"github.com/optplay/optplay/analysis/dataflow"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
)

// Dataflow gives the pass that solves a problem, and prints the sets of each reachable block.
func Dataflow(pose func(*ir.Function) *dataflow.Problem) passes.FunctionPass {
	return func(f *ir.Function, cx *passes.Context) {
		problem, names := pose(f), print.New(f.Module())
		var text strings.Builder
		text.WriteString(problem.Title + " of " + names.Ref(f) + " (optplay's own printer):\n")
		solution, err := problem.Solve(cx.Narrator)
		if err != nil {
			cx.Print(text.String() + "  not solved: " + err.Error() + "\n")
			return
		}
		for b := range f.Blocks() {
			sets := solution.Sets.Get(b)
			if sets == nil {
				continue
			}
			text.WriteString("  " + names.Ref(b) + ":\n")
			for in := range b.Instrs() {
				if fact, isFact := problem.FactOf[in]; isFact && in.Op() == ir.Store {
					text.WriteString("    " + problem.Facts[fact] + ": " + strings.TrimSpace(names.Instr(in)) + "\n")
				}
			}
			text.WriteString("    GEN  " + problem.Text(sets.Gen) + "\n    KILL " + problem.Text(sets.Kill) + "\n")
			text.WriteString("    IN   " + problem.Text(sets.In) + "\n    OUT  " + problem.Text(sets.Out) + "\n")
		}
		cx.Print(text.String())
	}
}
