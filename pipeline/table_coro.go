package pipeline

// The rows of the coroutine passes.

import "github.com/optplay/optplay/passes/coro"

func coroRows() []Row {
	return []Row{{
		Name: "coro-early", Level: ModuleLevel, New: OnModule(coro.Early),
		Summary: "Lowers the intrinsics that act on a coroutine's handle, and makes coroutines safe to optimize before they are split.",
		Weaker: "Unlike LLVM's, it adds a suspend point where an exception leaves a coroutine, " +
			"so that destroying the coroutine afterwards still runs the right destructors once it is optimized.",
	}, {
		Name: "coro-split", Level: SCCLevel, New: OnSCC(coro.Split), Ignores: []string{"reuse-storage"},
		Summary: "Cuts a coroutine into functions that start, resume and destroy it, and keeps what must survive a suspend point in a frame.",
		Weaker: "Lowers only the switched-resume form, and leaves retcon and async coroutines as they are, with a warning. " +
			"Never gives two allocas one field, and does not describe the frame's type to a debugger. " +
			"Unlike LLVM's, it aligns a local that needs more alignment than the allocator gives.",
	}, {
		Name: "coro-elide", Level: FunctionLevel, New: OnFunction(coro.Elide),
		Summary: "Calls an inlined coroutine's functions directly, and moves its frame to the stack if the caller is sure to destroy it.",
		Weaker:  "Keeps the frame on the heap if an exception may skip its destruction while others hold the handle.",
	}, {
		Name: "coro-cleanup", Level: ModuleLevel, New: OnModule(coro.Cleanup),
		Summary: "Lowers the coroutine intrinsics that were kept for coro-elide.",
	}}
}
