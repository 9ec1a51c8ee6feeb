package scalar

// The passes that reason about the content of memory. Each has a folder in internal.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/scalar/dse"
	"github.com/optplay/optplay/passes/scalar/earlycse"
	"github.com/optplay/optplay/passes/scalar/memcpyopt"
)

// EarlyCSE returns the pass that reuses what a dominating instruction has computed or loaded. With
// MemorySSA, it also reuses a load past the writes that cannot affect it.
func EarlyCSE(withMemorySSA bool) passes.FunctionPass {
	return func(f *ir.Function, cx *passes.Context) { earlycse.Run(f, cx, withMemorySSA) }
}

// DSE removes the writes to memory that nothing can read, and those that change nothing.
func DSE(f *ir.Function, cx *passes.Context) { dse.Run(f, cx) }

// MemCpyOpt removes needless copies of memory, and joins runs of stores into a memset.
func MemCpyOpt(f *ir.Function, cx *passes.Context) { memcpyopt.Run(f, cx) }
