package pipeline

// The rows of the passes that tidy, check and print.

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
)

func basicRows() []Row {
	return []Row{

		{Name: "print", Level: ModuleLevel, Summary: "Prints the module as it is at this point.",
			New: OnModule(func(m *ir.Module, cx *passes.Context) { cx.Print(print.Module(m)) })},
		{Name: "print", Level: FunctionLevel, Summary: "Prints each function as it is at this point.",
			New: OnFunction(func(f *ir.Function, cx *passes.Context) { cx.Print(print.Function(f)) })},
		{Name: "print", Level: LoopLevel, Summary: "Prints each loop, with its preheader and its exits.",
			New: OnLoop(func(l *analysis.Loop, cx *passes.Context) { cx.Print(loopText(l, print.New(l.Function().Module()))) })},

		{Name: "no-op-module", Level: ModuleLevel, New: OnModule(doNothing[*ir.Module]), Summary: "Does nothing to the module."},
		{Name: "no-op-cgscc", Level: SCCLevel, New: OnSCC(doNothing[[]*ir.Function]), Summary: "Does nothing to each SCC, which shows their order."},
		{Name: "no-op-function", Level: FunctionLevel, New: OnFunction(doNothing[*ir.Function]), Summary: "Does nothing to each function."},
		{Name: "no-op-loop", Level: LoopLevel, New: OnLoop(doNothing[*analysis.Loop]), Summary: "Does nothing to each loop, which shows their order."},
		{Name: "no-op-loopnest", Level: LoopLevel, New: OnLoop(doNothing[*analysis.Loop]), Summary: "Does nothing to each outermost loop."},
	}
}

// stopOn ends the run with a [PassError], if there is an error.
func stopOn(err error) {
	if err != nil {
		panic(err)
	}
}

func doNothing[Unit any](Unit, *passes.Context) {}
