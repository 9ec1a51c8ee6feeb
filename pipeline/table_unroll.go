package pipeline

// The rows of the passes that unroll loops.

import (
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/loop"
)

func unrollRows() []Row {
	return []Row{{
		Name: "loop-unroll-full", Level: LoopLevel,
		New:     OnLoop(loop.UnrollFull),
		Summary: "Replaces a short loop by one copy of its body for each iteration, or peels off the iterations that are special.",
		Weaker:  "Does not grow a loop that the profile says is cold, where LLVM's does not look.",
	}, {
		Name: "loop-unroll", Level: FunctionLevel, New: newUnroll,
		Summary: "Is loop-unroll-full, and also puts several iterations into each turn of a loop, and peels one that the profile says is short.",
		Weaker: "Gives no remainder to a loop with several exits, and copies no convergence tokens. " +
			"Without a profile summary it takes a loop that never ran for cold.",
	}}
}

func newUnroll(a Args) passes.Pass {
	given := func(name string) *bool {
		if !a.Given(name) {
			return nil
		}
		return new(a.Bool(name))
	}
	options := loop.UnrollOptions{
		Aggressive: a.Text("level") == "O3",
		Partial:    given("partial"), Runtime: given("runtime"), UpperBound: given("upperbound"),
		Peeling: a.BoolOr("peeling", true), ProfilePeeling: a.BoolOr("profile-peeling", true),
		FullMax: -1,
	}
	if a.Given("full-unroll-max") {
		options.FullMax = a.Int("full-unroll-max")
	}
	return loop.Unroll(options)
}
