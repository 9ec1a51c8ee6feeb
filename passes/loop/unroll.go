package loop

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/loop/unroll"
)

// UnrollOptions are the parameters of Unroll.
type UnrollOptions = unroll.Options

// Unroll unrolls each loop of a function in full, in part or with a remainder loop, or peels it.
func Unroll(options UnrollOptions) passes.FunctionPass {
	return func(f *ir.Function, cx *passes.Context) { unroll.Function(f, cx, options) }
}

// UnrollFull replaces a loop by a copy of its body for each iteration, or peels it.
func UnrollFull(l *analysis.Loop, cx *passes.Context) { unroll.Full(l, cx) }
