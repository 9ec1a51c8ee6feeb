package combine

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/combine/internal/instcombine"
)

// InstCombine returns the pass that rewrites instructions into fewer, cheaper or more standard ones,
// and changes no edge. It goes over a function until nothing changes, or maxIterations times.
func InstCombine(maxIterations int) passes.FunctionPass {
	return func(f *ir.Function, cx *passes.Context) { instcombine.Run(f, cx, maxIterations) }
}
