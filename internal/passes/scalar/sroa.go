package scalar

import (
	"github.com/optplay/optplay/internal/passes/scalar/internal/sroa"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// SROA splits allocas into the pieces that are accessed separately, and makes those SSA values. With
// preserveCFG it never turns an access through a select into a branch.
func SROA(preserveCFG bool) passes.FunctionPass {
	return func(f *ir.Function, cx *passes.Context) { sroa.Run(f, cx, sroa.Options{PreserveCFG: preserveCFG}) }
}
