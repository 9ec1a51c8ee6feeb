package combine

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/combine/instcombine"
)

// InstCombine returns the pass that rewrites instructions into fewer, cheaper or more standard ones,
// and changes no edge. It goes over a function until nothing changes, or maxIterations times.
func InstCombine(maxIterations int) passes.FunctionPass {
	return func(f *ir.Function, cx *passes.Context) {
		if _, isSettled := settled.Cached(f, &cx.Cache); isSettled && !cx.Listening() {
			return
		}
		before := f.Epoch()
		if instcombine.Run(f, cx, maxIterations); f.Epoch() == before {
			settled.Of(f, &cx.Cache)
		}
	}
}

// settled marks a function in which instcombine found nothing to do, until it changes. Another run
// could only repeat its remarks.
var settled = &analysis.Analysis[struct{}]{
	Name: "last-run-tracking", Reads: analysis.Instructions,
	Compute: func(*ir.Function, *analysis.Cache) struct{} { return struct{}{} },
}
