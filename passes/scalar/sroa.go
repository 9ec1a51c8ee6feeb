package scalar

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/scalar/sroa"
)

// SROA splits allocas into the pieces that are accessed separately, and makes those SSA values. With
// preserveCFG it never turns an access through a select into a branch.
func SROA(preserveCFG bool) passes.FunctionPass {
	return func(f *ir.Function, cx *passes.Context) { sroa.Run(f, cx, sroa.Options{PreserveCFG: preserveCFG}) }
}
