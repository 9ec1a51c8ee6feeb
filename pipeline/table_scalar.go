package pipeline

// The rows of the passes that move values between memory and registers, and remove code and calls.

import (
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/scalar"
)

func scalarRows() []Row {
	return []Row{{
		Name: "sroa", Level: FunctionLevel,
		New:     func(a Args) passes.Pass { return scalar.SROA(a.Text("mode") == "preserve-cfg") },
		Summary: "Splits stack variables into the pieces that are accessed separately, and turns those into SSA values.",
		Weaker:  "Scalable vectors are promoted whole or not at all. Tracked assignments in debug information become plain declarations of the pieces.",
	}, {
		Name: "reg2mem", Level: FunctionLevel, New: OnFunction(scalar.Reg2Mem),
		Summary: "Undoes mem2reg: puts each phi, and each value that outlives its block, in a stack slot.",
		Weaker:  "Values that pass through a catchswitch stay in registers.",
	}, {
		Name: "adce", Level: FunctionLevel, New: OnFunction(scalar.ADCE),
		Summary: "Keeps only the instructions and branches that something with an effect depends on.",
		Weaker:  "Keeps the debug records of scopes that have no code left.",
	}, {
		Name: "tailcallelim", Level: FunctionLevel, New: OnFunction(scalar.TailCallElim),
		Summary: "Marks the calls that need nothing of their caller's stack, and turns tail recursion into a loop.",
		Weaker:  "Does not accumulate with min or max, nor lower the function's entry count.",
	}}
}
