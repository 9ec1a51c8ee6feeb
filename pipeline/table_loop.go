package pipeline

// The passes that are given one loop, in order of name.

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/inspect"
	"github.com/optplay/optplay/passes/loop"
	"github.com/optplay/optplay/passes/loop/idiom"
	"github.com/optplay/optplay/passes/loop/indvars"
	"github.com/optplay/optplay/passes/loop/interchange"
	"github.com/optplay/optplay/passes/loop/licm"
	"github.com/optplay/optplay/passes/loop/unroll"
	"github.com/optplay/optplay/passes/loop/unswitch"
)

func loopRows() []Row {
	return []Row{{
		Name: "extra-simple-loop-unswitch-passes", New: OnLoop(unswitch.RunAgain),
		Summary: "Unswitches a loop again if indvars has just made one of its tests invariant.",
		Weaker:  "Never copies the loop, as LLVM's may at O3. Also acts outside a preset, where LLVM's does nothing.",
	}, {
		Name: "indvars", New: OnLoop(indvars.Run), WeighsCosts: true,
		Summary: "Widens and merges a loop's counters, simplifies what uses them, and computes the values that the loop ends with.",
		Weaker:  "Learns nothing from guard intrinsics, and counts no loop whose counter is quadratic.",
	}, {
		Name: "invalidate<all>", New: OnLoop(func(l *analysis.Loop, cx *passes.Context) { cx.DropAll(l.Function()) }),
		Summary: dropsAll,
	}, {
		Name: "licm", New: onLoopWith(licm.Run, isOn("allowspeculation")), WeighsCosts: true,
		Summary: "Moves out of a loop what does not change in it, and keeps in registers the memory that only it uses.",
		Weaker:  "Promotes no atomic accesses, and moves no fences. It hoists nothing that may trap past an inner loop that may not end.",
	}, {
		Name: "loop-deletion", New: OnLoop(loop.Delete),
		Summary: "Deletes loops that have no effect or are never entered, and backedges that are never taken.",
	}, {
		Name: "loop-idiom", New: OnLoop(idiom.Run), WeighsCosts: true,
		Summary: "Turns loops into calls of `memset`, `memcpy`, `memmove`, `strlen`, `ctpop`, `ctlz`, `cttz` and their like, and a bitwise CRC into a table.",
		Weaker:  "Does not recognize atomic copies, or loops that shift until a bit is set. Freezes a CRC's input that may be poison, which LLVM's uses as an index.",
	}, {
		Name: "loop-instsimplify", New: OnLoop(loop.InstSimplify),
		Summary: "Is instsimplify for one loop, and keeps it in loop form.",
	}, {
		Name: "loop-interchange", New: OnLoop(interchange.Run),
		Summary: "Swaps nested loops so that the inner one walks memory in the smaller steps.",
		Weaker:  "Swaps the counters and leaves the blocks in place, where LLVM's moves the blocks. Counts on cache lines of 64 bytes, and swaps some nests that LLVM's leaves.",
	}, {
		Name: "loop-reduce", New: OnLoop(loop.ReduceStrength),
		Summary: "Is classical strength reduction, not LLVM's search: turns multiplications of a loop's counter into phis that add, and moves the exit's test to one.",
		Weaker:  "LLVM's searches for the formulas that suit the target's addressing modes and registers. This one asks the target nothing, so the results differ. It gives a loop at most 32 new phis.",
	}, {
		Name: "loop-rotate", New: func(a Args) passes.Pass { return loop.Rotate(rotateOptions(a)) }, WeighsCosts: true,
		Summary: "Moves a loop's test from its top to its bottom, behind a guard, so that the body is sure to run.",
	}, {
		Name: "loop-simplifycfg", New: OnLoop(loop.SimplifyCFG),
		Summary: "Folds a loop's constant branches and merges its blocks, and keeps it in loop form.",
		Weaker:  "Deletes an exit that is never taken, where LLVM keeps it behind a switch.",
	}, {
		Name: "loop-unroll-full", New: OnLoop(unroll.Full), WeighsCosts: true,
		Summary: "Replaces a short loop by one copy of its body for each iteration, or peels off the iterations that are special.",
		Weaker:  "Does not grow a loop that the profile says is cold, where LLVM's does not look.",
	}, {
		Name: "no-op-loop", New: OnLoop(inspect.DoNothing[*analysis.Loop]),
		Summary: "Does nothing to each loop, which shows their order.",
	}, {
		Name: "no-op-loopnest", New: OnLoop(inspect.DoNothing[*analysis.Loop]),
		Summary: "Does nothing to each outermost loop.",
	}, {
		Name: "print", New: OnLoop(inspect.PrintLoop),
		Summary: "Prints each loop, with its preheader and its exits.",
	}, {
		Name: "simple-loop-unswitch", New: onLoopWith(unswitch.Run, unswitchOptions), WeighsCosts: true,
		Summary: "Tests before a loop what does not change in it, copying the loop for each outcome if <nontrivial> allows.",
		Weaker:  "Does not unswitch on guards, or on conditions that a profile suggests.",
	}}
}
