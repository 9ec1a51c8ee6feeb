package pipeline

// The rows of the passes that find and expose redundant computations.

import (
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/scalar"
)

func gvnRows() []Row {
	return []Row{{
		Name: "gvn", Level: FunctionLevel,
		New: func(a Args) passes.Pass {
			return scalar.GVN(scalar.GVNOptions{
				PRE: a.BoolOr("pre", true), LoadPRE: a.BoolOr("load-pre", true),
				SplitBackedges: a.Bool("split-backedge-load-pre"), Memory: a.BoolOr("memdep", true),
			})
		},
		Ignores: []string{"memoryssa"},
		Summary: "Removes computations and loads whose value is already known, on all paths or on all but one.",
		Weaker:  "Forwards nothing to masked loads, nor from a scalable vector to a fixed one. Never accesses a variable by name in place of a pointer that only equals its address.",
	}, {
		Name: "reassociate", Level: FunctionLevel, New: OnFunction(scalar.Reassociate),
		Summary: "Regroups sums, products and bitwise operations, so that constants fold and equal expressions look alike.",
	}}
}
