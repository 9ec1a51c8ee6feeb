package pipeline

// The row of instruction simplification.

import "github.com/optplay/optplay/passes/combine"

func simplifyRows() []Row {
	return []Row{
		{Name: "instsimplify", Level: FunctionLevel, New: OnFunction(combine.InstSimplify),
			Summary: "Replaces each instruction that equals a constant or an existing value by it, and creates nothing new.",
			Weaker:  "It folds no target-specific or vector-predicated intrinsics, and no inexact constrained operation that rounds in a fixed direction."},
	}
}
