package pipeline

// The passes that are given the whole module, in order of name.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/coro"
	"github.com/optplay/optplay/passes/coro/early"
	"github.com/optplay/optplay/passes/inspect"
	"github.com/optplay/optplay/passes/ipo"
	"github.com/optplay/optplay/passes/ipo/attrs"
	"github.com/optplay/optplay/passes/ipo/deadargs"
	"github.com/optplay/optplay/passes/ipo/globaldce"
	"github.com/optplay/optplay/passes/ipo/globalopt"
	"github.com/optplay/optplay/passes/ipo/inline"
)

func moduleRows() []Row {
	return []Row{{
		Name: "always-inline", New: OnModule(inline.RunAlways),
		Summary: "Inlines the functions that are marked alwaysinline, whatever that costs.",
		Weaker:  notInlined,
	}, {
		Name: "called-value-propagation", New: OnModule(ipo.PropagateCallees),
		Summary: "Lists in !callees the functions that an indirect call may reach, if they are known and few.",
	}, {
		Name: "constmerge", New: OnModule(ipo.ConstMerge),
		Summary: "Makes one of the constants that have the same content.",
	}, {
		Name: "coro-cleanup", New: OnModule(coro.Cleanup),
		Summary: "Lowers the coroutine intrinsics that were kept for coro-elide.",
	}, {
		Name: "coro-early", New: OnModule(early.Run),
		Summary: "Lowers the intrinsics that act on a coroutine's handle, and makes coroutines safe to optimize before they are split.",
		Weaker: "Unlike LLVM's, it adds a suspend point where an exception leaves a coroutine, " +
			"so that destroying the coroutine afterwards still runs the right destructors once it is optimized.",
	}, {
		Name: "deadargelim", New: OnModule(deadargs.Run),
		Summary: "Removes the arguments and results that nothing needs.",
		Weaker:  "Leaves the signature of any function that makes or takes a musttail call.",
	}, {
		Name: "dot-callgraph", New: OnModule(inspect.DotCallGraph),
		Summary: "Writes the graph of direct calls to INPUT.callgraph.dot, for Graphviz.",
	}, {
		Name: "elim-avail-extern", New: OnModule(ipo.ElimAvailExtern),
		Summary: "Drops the definitions that were only there to be inlined, since another module has them.",
	}, {
		Name: "globaldce", New: func(a Args) passes.Pass { return globaldce.New(a.Bool("vfe-linkage-unit-visibility")) },
		Summary: "Removes the functions and variables that nothing visible leads to.",
		Weaker:  "Keeps every virtual function of a table of relative pointers.",
	}, {
		Name: "globalopt", New: OnModule(globalopt.Run),
		Summary: "Simplifies the globals whose uses are all known: folds, splits, shrinks or erases variables, and runs simple constructors at compile time.",
		Weaker:  "Does not turn a heap allocation into a variable, resolve an ifunc or an alias that is in llvm.used, choose coldcc, or rewrite preallocated arguments. Keeps a variable out of the stack of a function that may wait for another thread.",
	}, {
		Name: "inferattrs", New: OnModule(attrs.InferFromLibrary),
		Summary: "Gives the declarations of library functions, such as malloc and strlen, the attributes that their standards imply.",
		Weaker:  "Knows only the common functions of C and POSIX.",
	}, {
		Name: "internalize", New: func(a Args) passes.Pass { return ipo.Internalize(a.All("preserve-gv")) },
		Summary: "Hides every definition from other modules, but those named by <preserve-gv=NAME>.",
	}, {
		Name: "invalidate<all>", New: OnModule(func(m *ir.Module, cx *passes.Context) { dropAll(m.Functions(), cx) }),
		Summary: dropsAll,
	}, {
		Name: "invalidate<globals-aa>", New: setGlobalsAA(false),
		Summary: "Undoes require<globals-aa>.",
	}, {
		Name: "ipsccp", New: onModuleWith(ipo.IPSCCP, specializesFunctions),
		Summary: "Propagates constants and ranges across functions, and copies a large function for the constants that some calls pass it.",
		Weaker:  "Has its own, rougher estimate of what a copy saves, and makes none for a constant that is passed on the stack.",
	}, {
		Name: "no-op-module", New: OnModule(inspect.DoNothing[*ir.Module]),
		Summary: "Does nothing to the module.",
	}, {
		Name: "norecurse-lto-inference", New: OnModule(attrs.InferNoRecurse),
		Summary: "Marks a function norecurse if, with the whole program in sight, no call can lead back to it.",
	}, {
		Name: "print", New: OnModule(inspect.PrintModule),
		Summary: "Prints the module as it is at this point.",
	}, {
		Name: "print-callgraph", New: OnModule(inspect.CallGraph),
		Summary: "Prints which functions each function calls.",
	}, {
		Name: "recompute-globalsaa", New: OnModule(inspect.DoNothing[*ir.Module]),
		Summary: "Has nothing to do here, since what is known of globals is never out of date.",
	}, {
		Name: "rel-lookup-table-converter", New: OnModule(ipo.MakeTablesRelative),
		Summary: "Turns a constant table of pointers into one of 32-bit distances, on targets whose code is always position-independent.",
	}, {
		Name: "require<globals-aa>", Required: true, New: setGlobalsAA(true),
		Summary: "Lets later passes know that no pointer leads to an internal variable whose address is never taken.",
		Weaker:  "Does not work out which of these variables each call may read or write.",
	}, {
		Name: "require<profile-summary>", New: OnModule(inspect.DoNothing[*ir.Module]),
		Summary: "Lets the inliner that follows heed the attribute cold.",
	}, {
		Name: "rpo-function-attrs", New: OnModule(attrs.InferFromCallers),
		Summary: "Marks an internal function norecurse if all its callers are.",
	}, {
		Name: "strip", New: OnModule(ipo.Strip),
		Summary: "Removes debug information, and the names that the linker does not need.",
	}, {
		Name: "strip-dead-prototypes", New: OnModule(ipo.StripDeadPrototypes),
		Summary: "Removes the declarations that nothing uses.",
	}, {
		Name: "trigger-crash-module", New: OnModule(inspect.Crash[*ir.Module]),
		Summary: "Crashes, to show how a crash is reported.",
	}, {
		Name: "verify", New: OnModule(inspect.VerifyModule),
		Summary: "Stops the run if the module is not valid IR.",
	}}
}
