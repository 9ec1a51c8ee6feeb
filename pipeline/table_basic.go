package pipeline

// The rows of the passes that tidy, check and print.

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/ir/verify"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/loop"
	"github.com/optplay/optplay/passes/scalar"
)

func basicRows() []Row {
	return []Row{
		{Name: "mem2reg", Level: FunctionLevel, New: OnFunction(scalar.Mem2Reg),
			Summary: "Turns local variables that are only loaded and stored into SSA values, with phis where paths meet.",
			Weaker:  "It also promotes an alloca that is loaded or stored through a no-op cast or an all-zero getelementptr, which LLVM's leaves."},
		{Name: "dce", Level: FunctionLevel, New: OnFunction(scalar.DCE),
			Summary: "Deletes instructions that have no uses and no effects."},
		{Name: "instnamer", Level: FunctionLevel, New: OnFunction(scalar.InstNamer),
			Summary: "Names every numbered value and block, so that later changes do not renumber them."},
		{Name: "loop-simplify", Level: FunctionLevel, New: OnFunction(loop.Simplify),
			Summary: "Gives each loop a preheader, a single backedge, and exits that only it leads to."},
		{Name: "lcssa", Level: FunctionLevel, New: OnFunction(loop.LCSSA),
			Summary: "Passes each value that is used outside its loop through a phi at the loop's exit."},

		{Name: "verify", Level: ModuleLevel, Summary: "Stops the run if the module is not valid IR.",
			New: OnModule(func(m *ir.Module, _ *passes.Context) { stopOn(verify.Module(m)) })},
		{Name: "verify", Level: FunctionLevel, Summary: "Stops the run if a function is not valid IR.",
			New: OnFunction(func(f *ir.Function, _ *passes.Context) { stopOn(verify.Function(f)) })},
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

		{Name: "trigger-crash-module", Level: ModuleLevel, New: OnModule(crash[*ir.Module]), Summary: "Crashes, to show how a crash is reported."},
		{Name: "trigger-crash-function", Level: FunctionLevel, New: OnFunction(crash[*ir.Function]), Summary: "Crashes on the first function that it is given."},
	}
}

// stopOn ends the run with a [PassError], if there is an error.
func stopOn(err error) {
	if err != nil {
		panic(err)
	}
}

func doNothing[Unit any](Unit, *passes.Context) {}

func crash[Unit any](Unit, *passes.Context) { panic("this pass crashes on purpose") }
