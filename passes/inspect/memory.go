package inspect

import (
	"github.com/optplay/optplay/analysis/memssa"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// MemorySSA returns the pass that prints a function with its memory accesses. With optimized, each
// read names the nearest write that may affect it, and otherwise the nearest write of any kind.
func MemorySSA(optimized bool) passes.FunctionPass {
	return func(f *ir.Function, cx *passes.Context) {
		cx.Print("MemorySSA for function: " + f.Name() + "\n" + memssa.Analysis.Of(f, &cx.Cache).Text(optimized))
	}
}
