package pipeline

// The passes that are given a group of functions that call each other, in order of name.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/coro/split"
	"github.com/optplay/optplay/passes/inspect"
	"github.com/optplay/optplay/passes/ipo/argpromotion"
	"github.com/optplay/optplay/passes/ipo/attrs"
	"github.com/optplay/optplay/passes/ipo/inline"
)

func sccRows() []Row {
	return []Row{{
		Name: "argpromotion", New: OnSCC(argpromotion.Run),
		Summary: "Passes an internal function the values that it loads through a pointer, in place of the pointer.",
		Weaker:  "Does not mark the function as one that a debugger may not call.",
	}, {
		Name: "coro-split", New: OnSCC(split.Run), Ignores: []string{"reuse-storage"},
		Summary: "Cuts a coroutine into functions that start, resume and destroy it, and keeps what must survive a suspend point in a frame.",
		Weaker: "Lowers only the switched-resume form, and leaves retcon and async coroutines as they are, with a warning. " +
			"Never gives two allocas one field, and does not describe the frame's type to a debugger. " +
			"Unlike LLVM's, it aligns a local that needs more alignment than the allocator gives.",
	}, {
		Name: "function-attrs", New: onSCCWith(attrs.Infer, isOn("skip-non-recursive-function-attrs")),
		Summary: "Works out from a function's body what it may do to memory and to its arguments, and how it may end.",
		Weaker:  "Leaves convergent on a function that the linker may replace. Takes an atomic access that synchronizes to touch all memory.",
	}, {
		Name: "inline", New: onSCCWith(inline.Run, inlineOptions), WeighsCosts: true, Narrates: true,
		Summary: "Replaces a call by a copy of its callee, if what would be left of that costs less than a threshold.",
		Weaker:  notInlined + " Reads branch weights, but not a profile's summary or its counts of calls.",
	}, {
		Name: "invalidate<all>", New: OnSCC(dropAll),
		Summary: dropsAll,
	}, {
		Name: "no-op-cgscc", New: OnSCC(inspect.DoNothing[[]*ir.Function]),
		Summary: "Does nothing to each SCC, which shows their order.",
	}}
}

const notInlined = "Inlines no call that is musttail or that carries an Objective-C bundle, and no function that deoptimizes. " +
	"Knows which features a processor has only on x86 and AArch64."
