package pipeline

// The rows of the passes that tidy, check and print.

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

func basicRows() []Row {
	return []Row{
		{Name: "no-op-module", Level: ModuleLevel, New: OnModule(doNothing[*ir.Module]), Summary: "Does nothing to the module."},
		{Name: "no-op-cgscc", Level: SCCLevel, New: OnSCC(doNothing[[]*ir.Function]), Summary: "Does nothing to each SCC, which shows their order."},
		{Name: "no-op-function", Level: FunctionLevel, New: OnFunction(doNothing[*ir.Function]), Summary: "Does nothing to each function."},
		{Name: "no-op-loop", Level: LoopLevel, New: OnLoop(doNothing[*analysis.Loop]), Summary: "Does nothing to each loop, which shows their order."},
		{Name: "no-op-loopnest", Level: LoopLevel, New: OnLoop(doNothing[*analysis.Loop]), Summary: "Does nothing to each outermost loop."},
	}
}

func doNothing[Unit any](Unit, *passes.Context) {}
