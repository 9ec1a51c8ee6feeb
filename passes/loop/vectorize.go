package loop

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/loop/vectorize"
)

// VectorizeOptions are the parameters of Vectorize.
type VectorizeOptions = vectorize.Options

// Vectorize makes each innermost loop of a function do several iterations at once, in the lanes of vectors.
func Vectorize(options VectorizeOptions) passes.FunctionPass {
	return func(f *ir.Function, cx *passes.Context) { vectorize.Function(f, cx, options) }
}
