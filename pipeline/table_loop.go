package pipeline

// The rows of the loop passes that rotate, move code and tidy.

import (
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/loop"
)

func loopRows() []Row {
	return []Row{{
		Name: "loop-rotate", Level: LoopLevel,
		New: func(a Args) passes.Pass {
			return loop.Rotate(loop.RotateOptions{DuplicateHeader: a.Bool("header-duplication"), PrepareForLTO: a.Bool("prepare-for-lto")})
		},
		Summary: "Moves a loop's test from its top to its bottom, behind a guard, so that the body is sure to run.",
	}, {
		Name: "licm", Level: LoopLevel,
		New:     func(a Args) passes.Pass { return loop.LICM(a.Bool("allowspeculation")) },
		Summary: "Moves out of a loop what does not change in it, and keeps in registers the memory that only it uses.",
		Weaker:  "Promotes no atomic accesses, moves no fences, and does not spread a factor over a sum. It hoists nothing that may trap past an inner loop that may not end.",
	}, {
		Name: "simple-loop-unswitch", Level: LoopLevel,
		New:     func(a Args) passes.Pass { return loop.Unswitch(a.Bool("trivial"), a.Bool("nontrivial")) },
		Summary: "Tests before a loop what does not change in it, copying the loop for each outcome if <nontrivial> allows.",
		Weaker:  "Does not unswitch on guards, on loads that only some paths leave alone, or on conditions that a profile suggests.",
	}, {
		Name: "loop-instsimplify", Level: LoopLevel, New: OnLoop(loop.InstSimplify),
		Summary: "Is instsimplify for one loop, and keeps it in loop form.",
	}, {
		Name: "loop-simplifycfg", Level: LoopLevel, New: OnLoop(loop.SimplifyCFG),
		Summary: "Folds a loop's constant branches and merges its blocks, and keeps it in loop form.",
		Weaker:  "Deletes an exit that is never taken, where LLVM keeps it behind a switch.",
	}}
}
