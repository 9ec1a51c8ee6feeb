package scalar

// The passes that reshape the control-flow graph.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/scalar/internal/simplifycfg"
)

// SimplifyCFGOptions choose the rewrites of SimplifyCFG.
type SimplifyCFGOptions = simplifycfg.Options

// SimplifyCFG removes needless blocks and branches, and turns cheap ifs into selects.
func SimplifyCFG(options SimplifyCFGOptions) passes.FunctionPass {
	return func(f *ir.Function, cx *passes.Context) { simplifycfg.Run(f, cx, options) }
}
