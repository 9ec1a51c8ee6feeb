package pipeline

// The rows of the passes that rewrite a few instructions at a time.

import (
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/combine"
)

func combineRows() []Row {
	return []Row{
		{Name: "instcombine", Level: FunctionLevel,
			New: func(a Args) passes.Pass {
				if a.Given("max-iterations") {
					return combine.InstCombine(a.Int("max-iterations"))
				}
				return combine.InstCombine(1)
			},
			Summary: "Rewrites instructions into fewer, cheaper or more standard ones.",
			Weaker: "Knows fewer patterns, above all for vectors and library calls, and no target's own intrinsics. " +
				"Carries on where opt aborts because one iteration did not reach a fixpoint."},
		{Name: "aggressive-instcombine", Level: FunctionLevel, New: OnFunction(combine.AggressiveInstCombine),
			Summary: "Rewrites long idioms: an integer that is loaded or stored a piece at a time, and a count of bits by shifts and masks.",
			Weaker: "Knows only these, and merges accesses only for x86. Does not narrow expressions, expand string comparisons, " +
				"or find guarded rotates and tables that count zeros."},
	}
}
