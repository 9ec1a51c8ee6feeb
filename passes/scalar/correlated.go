package scalar

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/scalar/correlated"
)

// CorrelatedPropagation simplifies instructions with what the branches that lead to them say about
// their operands.
func CorrelatedPropagation(f *ir.Function, cx *passes.Context) { correlated.Run(f, cx) }
