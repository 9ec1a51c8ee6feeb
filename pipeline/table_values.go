package pipeline

// The rows of the passes that work out what values can be.

import "github.com/optplay/optplay/passes/scalar"

func valueRows() []Row {
	return []Row{
		{
			Name: "sccp", Level: FunctionLevel, New: OnFunction(scalar.SCCP),
			Summary: "Finds constants, ranges and branches that are never taken, each with the help of the others.",
			Weaker:  "It learns nothing from a comparison of floats.",
		},
		{
			Name: "correlated-propagation", Level: FunctionLevel, New: OnFunction(scalar.CorrelatedPropagation),
			Summary: "Simplifies instructions with what the branches that lead to them say about their operands.",
		},
		{
			Name: "bdce", Level: FunctionLevel, New: OnFunction(scalar.BDCE),
			Summary: "Removes the computation of bits that nothing looks at.",
		},
		{
			Name: "lower-expect", Level: FunctionLevel, New: OnFunction(scalar.LowerExpect),
			Summary: "Turns the hints of `__builtin_expect` into weights on branches.",
		},
		{
			Name: "lower-constant-intrinsics", Level: FunctionLevel, New: OnFunction(scalar.LowerConstantIntrinsics),
			Summary: "Gives `llvm.is.constant` and `llvm.objectsize` their final values, and removes the code that those rule out.",
			Weaker:  "An object whose size is known only at run time counts as one of unknown size.",
		},
	}
}
