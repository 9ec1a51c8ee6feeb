package pipeline

import (
	"github.com/optplay/optplay/passes/loop"
)

// The rows of the loop passes that rest on scalar evolution.

func indvarsRows() []Row {
	return []Row{{
		Name: "indvars", Level: LoopLevel, New: OnLoop(loop.IndVars),
		Summary: "Widens and merges a loop's counters, simplifies what uses them, and computes the values that the loop ends with.",
		Weaker:  "Learns nothing from guard intrinsics, and counts no loop whose counter is quadratic.",
	}, {
		Name: "loop-deletion", Level: LoopLevel, New: OnLoop(loop.Delete),
		Summary: "Deletes loops that have no effect or are never entered, and backedges that are never taken.",
	}, {
		Name: "loop-idiom", Level: LoopLevel, New: OnLoop(loop.Idiom),
		Summary: "Turns loops into calls of `memset`, `memcpy`, `memmove`, `strlen`, `ctlz` or `cttz`.",
		Weaker:  "Does not recognize `wcslen`, population counts, checksums, repeated patterns or atomic copies.",
	}}
}
