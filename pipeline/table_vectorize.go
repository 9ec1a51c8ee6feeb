package pipeline

// The rows of the vectorizers.

import (
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/loop"
	"github.com/optplay/optplay/passes/scalar"
)

func vectorizeRows() []Row {
	return []Row{{
		Name: "loop-vectorize", Level: FunctionLevel,
		New: func(a Args) passes.Pass {
			return loop.Vectorize(loop.VectorizeOptions{
				VectorizeForcedOnly: a.Bool("vectorize-forced-only"), InterleaveForcedOnly: a.Bool("interleave-forced-only"),
			})
		},
		Summary: "Makes an innermost loop do several iterations at once in the lanes of vectors, and keeps the scalar loop for those left over.",
		Weaker: "Never masks or vectorizes the remainder, and has no scalable vectors, gathers, vector library calls, " +
			"floating-point inductions, guesses that a stride is 1, or exits that depend on data. A forced width does not license reordering floating-point sums. " +
			"Its costs are rougher, so it may choose another width.",
	}, {
		Name: "slp-vectorizer", Level: FunctionLevel, New: OnFunction(scalar.SLPVectorizer),
		Summary: "Turns like operations on neighbouring memory, within one block, into operations on vectors.",
		Weaker: "Starts only from stores and from integer reductions, and has a simpler cost model. " +
			"Never reorders or extracts lanes, mixes two opcodes, or follows a phi.",
	}}
}
