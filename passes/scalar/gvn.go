package scalar

// The passes that find and expose redundant computations. Each has a folder in internal.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/scalar/gvn"
	"github.com/optplay/optplay/passes/scalar/reassociate"
)

// GVNOptions choose what GVN may do. LLVM's default is all but SplitBackedges.
type GVNOptions struct {
	PRE            bool // add a computation to one path, to make a later one redundant
	LoadPRE        bool // with PRE, do so for loads
	SplitBackedges bool // let a load move to a new block on a loop's backedge
	Memory         bool // remove loads, and calls that only read
}

// GVN returns the pass that removes the computations and loads whose value is already known.
func GVN(options GVNOptions) passes.FunctionPass {
	return func(f *ir.Function, cx *passes.Context) { gvn.Run(f, cx, gvn.Options(options)) }
}

// Reassociate regroups sums, products and bitwise operations, so that constants fold and equal
// expressions look alike.
func Reassociate(f *ir.Function, cx *passes.Context) { reassociate.Run(f, cx) }
