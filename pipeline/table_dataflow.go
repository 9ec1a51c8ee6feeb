package pipeline

// The rows of the printers of the textbook's dataflow problems, which LLVM lacks.

import (
	"github.com/optplay/optplay/analysis/dataflow"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/inspect"
)

func dataflowRows() []Row {
	row := func(name string, pose func(*ir.Function) *dataflow.Problem, facts string) Row {
		return Row{
			Name: "print<" + name + ">", Level: FunctionLevel, New: OnFunction(inspect.Dataflow(pose)),
			Required: true, Narrates: true, IsOurs: true,
			Summary: "Prints, at the start and the end of each block, " + facts + ".", Weaker: onlyOurs,
		}
	}
	return []Row{
		row("available-expressions", dataflow.AvailableExpressions, "the expressions that every path has computed from their present operands"),
		row("liveness", dataflow.Liveness, "the variables that some path will read before it writes them"),
		row("reaching-definitions", dataflow.ReachingDefinitions, "the stores that may be the latest to their stack slot"),
		row("very-busy-expressions", dataflow.VeryBusyExpressions, "the expressions that every path will compute before their operands change"),
	}
}
