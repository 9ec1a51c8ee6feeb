package pipeline

// The rows of the passes that propagate across functions, and that remove, merge and hide globals.

import (
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/inspect"
	"github.com/optplay/optplay/passes/ipo"
)

func moduleRows() []Row {
	return []Row{{
		Name: "ipsccp", Level: ModuleLevel, New: OnModule(ipo.IPSCCP), Ignores: []string{"func-spec"},
		Summary: "Propagates constants and ranges across functions: through arguments, results and private variables.",
		Weaker:  "Does not make copies of a function for its constant arguments.",
	}, {
		Name: "deadargelim", Level: ModuleLevel, New: OnModule(ipo.DeadArgElim),
		Summary: "Removes the arguments and results that nothing needs.",
		Weaker:  "Leaves the signature of any function that makes or takes a musttail call.",
	}, {
		Name: "globaldce", Level: ModuleLevel,
		New:     func(a Args) passes.Pass { return ipo.GlobalDCE(a.Bool("vfe-linkage-unit-visibility")) },
		Summary: "Removes the functions and variables that nothing visible leads to.",
		Weaker:  "Keeps every virtual function of a table of relative pointers.",
	}, {
		Name: "constmerge", Level: ModuleLevel, New: OnModule(ipo.ConstMerge),
		Summary: "Makes one of the constants that have the same content.",
	}, {
		Name: "elim-avail-extern", Level: ModuleLevel, New: OnModule(ipo.ElimAvailExtern),
		Summary: "Drops the definitions that were only there to be inlined, since another module has them.",
	}, {
		Name: "internalize", Level: ModuleLevel, New: func(a Args) passes.Pass { return ipo.Internalize(a.All("preserve-gv")) },
		Summary: "Hides every definition from other modules, but those named by <preserve-gv=NAME>.",
	}, {
		Name: "strip", Level: ModuleLevel, New: OnModule(ipo.Strip),
		Summary: "Removes debug information, and the names that the linker does not need.",
	}, {
		Name: "strip-dead-prototypes", Level: ModuleLevel, New: OnModule(ipo.StripDeadPrototypes),
		Summary: "Removes the declarations that nothing uses.",
	}, {
		Name: "print-callgraph", Level: ModuleLevel, New: OnModule(inspect.CallGraph),
		Summary: "Prints which functions each function calls.",
	}}
}
