package pipeline

// The row of the optimizer of globals.

import "github.com/optplay/optplay/passes/ipo"

func globaloptRows() []Row {
	return []Row{{
		Name: "globalopt", Level: ModuleLevel, New: OnModule(ipo.GlobalOpt),
		Summary: "Simplifies the globals whose uses are all known: folds, splits, shrinks or erases variables, and runs simple constructors at compile time.",
		Weaker:  "Does not turn a heap allocation into a variable, resolve an ifunc or an alias that is in llvm.used, choose coldcc, or rewrite preallocated arguments. Keeps a variable out of the stack of a function that may wait for another thread.",
	}}
}
