package pipeline

// The rows of the passes that reason about the content of memory.

import (
	"github.com/optplay/optplay/analysis/memssa"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/inspect"
	"github.com/optplay/optplay/passes/scalar"
)

func memoryRows() []Row {
	return append(cacheRows(memssa.Analysis, "MemorySSA"),
		verifierRow(memssa.Analysis, "MemorySSA"),
		Row{Name: "print<memoryssa>", Level: FunctionLevel,
			New:     func(a Args) passes.Pass { return inspect.MemorySSA(!a.Bool("no-ensure-optimized-uses")) },
			Summary: "Prints each function with the write to memory that each access depends on.",
			Weaker:  "Ignores !invariant.group."},
		Row{Name: "early-cse", Level: FunctionLevel, New: func(a Args) passes.Pass { return scalar.EarlyCSE(a.Bool("memssa")) },
			Summary: "Reuses what a dominating instruction has already computed or loaded.",
			Weaker:  "Knows no target's own load and store intrinsics."},
		Row{Name: "dse", Level: FunctionLevel, New: OnFunction(scalar.DSE),
			Summary: "Removes the writes to memory that nothing can read, and those that change nothing.",
			Weaker:  "Merges constant stores only within a block. Keeps a store to the heap that may be read after a longjmp."},
		Row{Name: "memcpyopt", Level: FunctionLevel, New: OnFunction(scalar.MemCpyOpt),
			Summary: "Removes needless copies of memory, and joins runs of stores into a memset.",
			Weaker:  "Moves only an address computation out of the way, when it turns a load and a store into a copy."},
	)
}
