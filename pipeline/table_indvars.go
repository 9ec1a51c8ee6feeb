package pipeline

import (
	"github.com/optplay/optplay/passes/loop"
)

// The rows of the loop passes that rest on scalar evolution.

func indvarsRows() []Row {
	return []Row{{
		Name: "indvars", Level: LoopLevel, New: OnLoop(loop.IndVars),
		Summary: "Widens and merges a loop's counters, simplifies what uses them, and computes the values that the loop ends with.",
		Weaker:  "Leaves floating-point counters as they are.",
	}, {
		Name: "loop-deletion", Level: LoopLevel, New: OnLoop(loop.Delete),
		Summary: "Deletes loops that have no effect or are never entered, and backedges that are never taken.",
	}, {
		Name: "loop-idiom", Level: LoopLevel, New: OnLoop(loop.Idiom),
		Summary: "Turns loops that fill or copy memory into `memset`, `memcpy` or `memmove`, and those that shift a value to zero into `ctlz` or `cttz`.",
		Weaker:  "Does not recognize `strlen`, population counts, checksums, repeated patterns or atomic copies.",
	}}
}
