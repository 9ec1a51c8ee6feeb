package pipeline

// The passes that are given one function, in order of name.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/combine"
	"github.com/optplay/optplay/passes/combine/aggressive"
	"github.com/optplay/optplay/passes/combine/instcombine"
	"github.com/optplay/optplay/passes/combine/vector"
	"github.com/optplay/optplay/passes/coro"
	"github.com/optplay/optplay/passes/inspect"
	"github.com/optplay/optplay/passes/loop"
	"github.com/optplay/optplay/passes/loop/fusion"
	"github.com/optplay/optplay/passes/loop/unroll"
	"github.com/optplay/optplay/passes/loop/vectorize"
	"github.com/optplay/optplay/passes/scalar"
	"github.com/optplay/optplay/passes/scalar/constraints"
	"github.com/optplay/optplay/passes/scalar/correlated"
	"github.com/optplay/optplay/passes/scalar/dse"
	"github.com/optplay/optplay/passes/scalar/earlycse"
	"github.com/optplay/optplay/passes/scalar/gvn"
	"github.com/optplay/optplay/passes/scalar/jumpthread"
	"github.com/optplay/optplay/passes/scalar/memcpyopt"
	"github.com/optplay/optplay/passes/scalar/reassociate"
	"github.com/optplay/optplay/passes/scalar/simplifycfg"
	"github.com/optplay/optplay/passes/scalar/slp"
	"github.com/optplay/optplay/passes/scalar/sroa"
	"github.com/optplay/optplay/passes/scalar/tailcallelim"
)

func functionRows() []Row {
	return []Row{{
		Name: "aa-eval", New: func(Args) passes.Pass { return inspect.EvaluateAliases() }, reports: true,
		Summary: "Asks alias analysis about every pair of pointers and calls, and counts the answers; add -print-all-alias-modref-info to see each pair.",
		Weaker:  "Prints its report once it has seen every function, where LLVM's waits for the end of the run.",
	}, {
		Name: "adce", New: OnFunction(scalar.ADCE), Narrates: true,
		Summary: "Keeps only the instructions and branches that something with an effect depends on.",
		Weaker:  "Keeps the debug records of scopes that have no code left.",
	}, {
		Name: "aggressive-instcombine", New: OnFunction(aggressive.Run), WeighsCosts: true,
		Summary: "Narrows expressions that end in a truncation, and rewrites long idioms: guarded rotates, chains of bit tests, " +
			"counts of bits, tables that count zeros, integers that are moved or multiplied a piece at a time, and short string comparisons.",
		Weaker: "Does not make saturating conversions of floats, or find a wide product whose carry is tested by a comparison.",
	}, {
		Name: "alignment-from-assumptions", New: OnFunction(scalar.AlignFromAssumptions),
		Summary: "Raises the alignment of accesses with what llvm.assume says of the pointer that they derive from.",
		Weaker:  "Also uses a distance that is not a power of two.",
	}, {
		Name: "bdce", New: OnFunction(scalar.BDCE),
		Summary: "Removes the computation of bits that nothing looks at.",
	}, {
		Name: "break-crit-edges", New: OnFunction(scalar.BreakCriticalEdges),
		Summary: "Puts a block on each edge that leaves a branch for a join, so that code can be placed on that edge alone.",
	}, {
		Name: "callsite-splitting", New: OnFunction(scalar.SplitCallSites),
		Summary: "Copies a call onto the two paths that lead to it, if a path knows that an argument is a constant or is not null.",
		Weaker:  "Does not replace a pointer by another address that it equals.",
	}, {
		Name: "constraint-elimination", New: OnFunction(constraints.Run),
		Summary: "Decides comparisons that follow from several conditions together, such as a < c from a < b and b < c.",
		Weaker:  "Decides fewer comparisons in code that contradictory conditions make unreachable.",
	}, {
		Name: "coro-elide", New: OnFunction(coro.Elide),
		Summary: "Calls an inlined coroutine's functions directly, and moves its frame to the stack if the caller is sure to destroy it.",
		Weaker:  "Keeps the frame on the heap if an exception may skip its destruction while others hold the handle.",
	}, {
		Name: "correlated-propagation", New: OnFunction(correlated.Run),
		Summary: "Simplifies instructions with what the branches that lead to them say about their operands.",
	}, {
		Name: "dce", New: OnFunction(scalar.DCE),
		Summary: "Deletes instructions that have no uses and no effects.",
	}, {
		Name: "div-rem-pairs", New: OnFunction(scalar.PairDivisions),
		Summary: "Brings a division and its remainder together, or computes the remainder from the quotient if the target has no instruction for both.",
	}, {
		Name: "dot-cfg", New: OnFunction(inspect.DotCFG),
		Weaker:  plainGraphs,
		Summary: "Writes the control-flow graph to .NAME.dot, for Graphviz.",
	}, {
		Name: "dot-cfg-only", New: OnFunction(inspect.DotCFGOnly),
		Weaker:  plainGraphs,
		Summary: "Writes the control-flow graph, with only the blocks' names, to .NAME.dot.",
	}, {
		Name: "dot-dom", New: OnFunction(inspect.DotDom), reports: true,
		Summary: "Writes the dominator tree to dom.NAME.dot, for Graphviz.",
	}, {
		Name: "dot-dom-only", New: OnFunction(inspect.DotDomOnly), reports: true,
		Summary: "Writes the dominator tree, with only the blocks' names, to domonly.NAME.dot.",
	}, {
		Name: "dot-post-dom", New: OnFunction(inspect.DotPostDom), reports: true,
		Summary: "Writes the post-dominator tree to postdom.NAME.dot, for Graphviz.",
	}, {
		Name: "dot-post-dom-only", New: OnFunction(inspect.DotPostDomOnly), reports: true,
		Summary: "Writes the post-dominator tree, with only the blocks' names, to postdomonly.NAME.dot.",
	}, {
		Name: "drop-unnecessary-assumes", New: onFunctionWith(scalar.DropAssumptions, isOn("drop-deref")),
		Summary: "Removes the assumptions about values that nothing else uses.",
	}, {
		Name: "dse", New: OnFunction(dse.Run),
		Summary: "Removes the writes to memory that nothing can read, and those that change nothing.",
		Weaker:  "Merges constant stores only within a block. Keeps a store to the heap that may be read after a longjmp.",
	}, {
		Name: "early-cse", New: onFunctionWith(earlycse.Run, isOn("memssa")),
		Summary: "Reuses what a dominating instruction has already computed or loaded.",
		Weaker:  "Knows no target's own load and store intrinsics.",
	}, {
		Name: "float2int", New: OnFunction(scalar.FloatToInt),
		Summary: "Computes in integers what is computed in floats, if every value on the way is a small integer.",
	}, {
		Name: "gvn", New: onFunctionWith(gvn.Run, gvnOptions), Ignores: []string{"memoryssa"}, Narrates: true,
		Summary: "Removes computations and loads whose value is already known, on all paths or on all but one.",
		Weaker:  "Forwards nothing to masked loads, nor from a scalable vector to a fixed one. Never accesses a variable by name in place of a pointer that only equals its address.",
	}, {
		Name: "gvn-hoist", New: OnFunction(gvn.Hoist),
		Summary: "Replaces a computation, load or store that every successor of a block has by one copy before the branch.",
		Weaker:  "Hoists no call that reads memory, and above an `asm goto` nothing that may trap.",
	}, {
		Name: "infer-alignment", New: OnFunction(scalar.InferAlignment),
		Summary: "Aligns variables as their accesses prefer, and gives each load and store the best alignment that can be proved.",
	}, {
		Name: "instcombine", New: onFunctionWith(instcombine.Run, maxIterations), Narrates: true,
		Summary: "Rewrites instructions into fewer, cheaper or more standard ones.",
		Weaker: "Knows fewer patterns, above all for scalable vectors and address spaces, and no target's own intrinsics. " +
			"Carries on where opt aborts because one iteration did not reach a fixpoint.",
	}, {
		Name: "instnamer", New: OnFunction(scalar.InstNamer),
		Summary: "Names every numbered value and block, so that later changes do not renumber them.",
	}, {
		Name: "instsimplify", New: OnFunction(combine.InstSimplify),
		Summary: "Replaces each instruction that equals a constant or an existing value by it, and creates nothing new.",
		Weaker:  "It folds no target-specific or vector-predicated intrinsics, and no inexact constrained operation that rounds in a fixed direction.",
	}, {
		Name: "invalidate<aa>", New: OnFunction(inspect.DoNothing[*ir.Function]),
		Summary: "Has nothing to do here, since each pass sets up its own alias analysis.",
	}, {
		Name: "invalidate<all>", New: OnFunction(func(f *ir.Function, cx *passes.Context) { cx.DropAll(f) }),
		Summary: dropsAll,
	}, {
		Name: "jump-threading", New: OnFunction(jumpthread.Run), WeighsCosts: true,
		Summary: "Sends control past a test whose outcome is known on its path, through a copy of the test's block.",
		Weaker:  "Does not adjust the weights of a branch that it has threaded. Does not thread guards or landing pads. Freezes a select's condition before it branches on it, unless that cannot be undef.",
	}, {
		Name: "lcssa", New: OnFunction(loop.LCSSA),
		Summary: "Passes each value that is used outside its loop through a phi at the loop's exit.",
	}, {
		Name: "libcalls-shrinkwrap", New: OnFunction(scalar.ShrinkWrapLibCalls),
		Summary: "Calls a maths function whose result is unused only for the arguments that set errno.",
		Weaker:  "Also keeps the calls of pow that may underflow, and freezes an argument that may be poison.",
	}, {
		Name: "loop-distribute", New: OnFunction(loop.Distribute),
		Summary: "Splits a loop that asks for it, so that the part which waits for earlier iterations does not keep the rest from being vectorized.",
		Weaker:  "Makes no assumptions about strides, and adds no alias scopes after its test.",
	}, {
		Name: "loop-fusion", New: OnFunction(fusion.Run),
		Summary: "Makes one loop of two that follow each other and run equally often.",
		Weaker:  "Peels no iterations to make two counts equal. Fuses some loops that LLVM's leaves, such as two guarded sums.",
	}, {
		Name: "loop-load-elim", New: OnFunction(loop.LoadElim),
		Summary: "Hands what one iteration stores to the load that reads it in the next, through a phi.",
		Weaker:  "Makes no copy of a loop for the case that an unknown stride is 1.",
	}, {
		Name: "loop-simplify", New: OnFunction(loop.Simplify),
		Summary: "Gives each loop a preheader, a single backedge, and exits that only it leads to.",
	}, {
		Name: "loop-sink", New: OnFunction(loop.Sink),
		Summary: "Moves code from before a loop into its cold blocks, and so has nothing to do here without a profile.",
		Weaker:  "Moves no calls that read memory.",
	}, {
		Name: "loop-unroll", New: onFunctionWith(unroll.Run, unrollOptions), WeighsCosts: true,
		Summary: "Is loop-unroll-full, and also puts several iterations into each turn of a loop, and peels one that the profile says is short.",
		Weaker: "Gives no remainder to a loop with several exits, and copies no convergence tokens. " +
			"Without a profile summary it takes a loop that never ran for cold. For Apple's processors, it does not split a sum among the copies.",
	}, {
		Name: "loop-vectorize", New: onFunctionWith(vectorize.Run, vectorizeOptions), WeighsCosts: true,
		Summary: "Makes an innermost loop do several iterations at once in the lanes of vectors, and keeps the scalar loop for those left over.",
		Weaker: "Has no scalable vectors, gathers, vector library calls, floating-point inductions, or exits that depend on data, and does not narrow lanes. " +
			"A forced width does not license reordering floating-point sums. The prices of interleaved groups and partial sums are estimates, so it may choose another width. " +
			"To be right under poison and wrapping, it freezes the condition of a reduction by select, and tests that an address which is used only now and then does not wrap.",
	}, {
		Name: "lower-constant-intrinsics", New: OnFunction(scalar.LowerConstantIntrinsics),
		Summary: "Gives `llvm.is.constant` and `llvm.objectsize` their final values, and removes the code that those rule out.",
		Weaker:  "An object whose size is known only at run time counts as one of unknown size.",
	}, {
		Name: "lower-expect", New: OnFunction(scalar.LowerExpect),
		Summary: "Turns the hints of `__builtin_expect` into weights on branches.",
	}, {
		Name: "lower-switch", New: OnFunction(scalar.LowerSwitch),
		Summary: "Replaces each switch with a binary search of its cases.",
	}, {
		Name: "mem2reg", New: OnFunction(scalar.Mem2Reg), Narrates: true,
		Summary: "Turns local variables that are only loaded and stored into SSA values, with phis where paths meet.",
		Weaker:  "It also promotes an alloca that is loaded or stored through a no-op cast or an all-zero getelementptr, which LLVM's leaves.",
	}, {
		Name: "memcpyopt", New: OnFunction(memcpyopt.Run),
		Summary: "Removes needless copies of memory, and joins runs of stores into a memset.",
		Weaker:  "Moves only an address computation out of the way, when it turns a load and a store into a copy.",
	}, {
		Name: "mergereturn", New: OnFunction(scalar.MergeReturn),
		Summary: "Gives a function a single ret, and a single unreachable.",
	}, {
		Name: "mldst-motion", New: onFunctionWith(scalar.MergeStores, isOn("split-footer-bb")),
		Summary: "Turns the stores to one address in both arms of an if into one store after it.",
		Weaker:  "Does not merge the store of a pointer with that of an integer.",
	}, {
		Name: "move-auto-init", New: OnFunction(scalar.MoveAutoInit),
		Summary: "Moves the stores of -ftrivial-auto-var-init down to the paths that use their variable.",
	}, {
		Name: "no-op-function", New: OnFunction(inspect.DoNothing[*ir.Function]),
		Summary: "Does nothing to each function.",
	}, {
		Name: "print", New: OnFunction(inspect.PrintFunction),
		Summary: "Prints each function as it is at this point.",
	}, {
		Name: "print<access-info>", New: OnFunction(inspect.AccessInfo),
		Summary: "Prints what the vectorizer knows of each loop's memory: its dependences, and what must be tested before it.",
		Weaker:  "Lists dependences in the order of the body, and only the groups that are compared. `<allow-partial>` changes nothing.",
	}, {
		Name: "print<block-freq>", New: OnFunction(inspect.BlockFrequencies),
		Summary: "Prints how often each block runs for one call of its function.",
		Weaker:  "Irreducible loops are solved by iteration, so their figures differ from LLVM's estimates.",
	}, {
		Name: "print<branch-prob>", New: OnFunction(inspect.BranchProbabilities),
		Summary: "Prints how likely each edge is to be taken, from the profile or else by heuristics.",
	}, {
		Name: "print<cost-model>", New: OnFunction(inspect.CostModel), WeighsCosts: true,
		Summary: "Prints what each instruction costs on its function's processor.",
		Weaker:  "Prices unusual types, shuffles and intrinsics like the nearest usual ones, and each processor like the level of x86-64 or AArch64 that it reaches.",
	}, {
		Name: "print<da>", New: func(a Args) passes.Pass { return inspect.Dependences(a.Bool("normalized-results")) },
		Summary: "Prints whether every two accesses depend on each other, with a direction or a distance for each loop around both.",
		Weaker:  "Gives up on an irreducible cycle, and where an address may wrap. Leaves out a function with over 1,000 accesses.",
	}, {
		Name: "print<demanded-bits>", New: OnFunction(inspect.DemandedBits),
		Summary: "Prints which bits of each integer can affect the function, and which bits it needs of its operands.",
		Weaker:  "Lists the instructions in the function's order, where LLVM's order varies from run to run, and does not cut a mask off at 64 bits.",
	}, {
		Name: "print<domfrontier>", New: OnFunction(inspect.DomFrontier),
		Summary: "Prints where each block's dominance ends, which is where its definitions need phis.",
	}, {
		Name: "print<domtree>", New: OnFunction(inspect.DomTree),
		Summary: "Prints the dominator tree: which blocks lie on every path from the entry to which others.",
	}, {
		Name: "print<lazy-value-info>", New: OnFunction(inspect.LazyValues),
		Summary: "Prints each function with the range that each value has in the blocks near it, given the branches that lead there.",
		Weaker:  "Always prints, where LLVM's prints only a heading unless a pass such as jump-threading has just used the analysis.",
	}, {
		Name: "print<loops>", New: OnFunction(inspect.Loops),
		Summary: "Prints the nest of loops, with their headers, latches and exiting blocks.",
	}, {
		Name: "print<memoryssa>", New: func(a Args) passes.Pass { return inspect.MemorySSA(!a.Bool("no-ensure-optimized-uses")) },
		Summary: "Prints each function with the write to memory that each access depends on.",
		Weaker:  "Ignores !invariant.group.",
	}, {
		Name: "print<postdomtree>", New: OnFunction(inspect.PostDomTree),
		Summary: "Prints the post-dominator tree: which blocks lie on every path from which others to an exit.",
	}, {
		Name: "print<scalar-evolution>", New: OnFunction(inspect.ScalarEvolution),
		Summary: "Prints each integer and pointer as a closed form in the iterations of its loops, and how often each loop runs.",
		Weaker:  "Makes no assumptions that would need run-time checks, and takes a counter's nsw on trust only where breaking it would be undefined behaviour.",
	}, {
		Name: "reassociate", New: OnFunction(reassociate.Run),
		Summary: "Regroups sums, products and bitwise operations, so that constants fold and equal expressions look alike.",
	}, {
		Name: "reg2mem", New: OnFunction(scalar.Reg2Mem),
		Summary: "Undoes mem2reg: puts each phi, and each value that outlives its block, in a stack slot.",
		Weaker:  "Values that pass through a catchswitch stay in registers.",
	}, {
		Name: "require<should-not-run-function-passes>", New: OnFunction(markAsLeft),
		Summary: "Marks a function, so that function<no-rerun> passes it over until it changes.",
	}, {
		Name: "sccp", New: OnFunction(scalar.SCCP), Narrates: true,
		Summary: "Finds constants, ranges and branches that are never taken, each with the help of the others.",
		Weaker:  "It learns nothing from a comparison of floats.",
	}, {
		Name: "simplifycfg", New: onFunctionWith(simplifycfg.Run, simplifyCFGOptions), WeighsCosts: true,
		Summary: "Removes needless blocks and branches, and turns cheap ifs into selects and switches into simpler code.",
		Weaker:  "Prices code for x86-64 on every target. Knows no guards or widenable conditions, and does not reuse a table's range check for a later comparison.",
	}, {
		Name: "sink", New: OnFunction(scalar.Sink),
		Summary: "Moves instructions down to the branch that uses them, so that other paths do not run them.",
		Weaker:  "Keeps an alloca in place if the function saves its stack, and an invariant load above a join if a call may free its memory.",
	}, {
		Name: "slp-vectorizer", New: OnFunction(slp.Run), WeighsCosts: true,
		Summary: "Turns like operations in straight-line code into operations on vectors, starting from stores, phis, reductions and built vectors.",
		Weaker: "Makes no masked, strided or gathering loads, and does not split a vector of two opcodes in halves. " +
			"In large trees its prices may differ by a few units, and so may its choice.",
	}, {
		Name: "speculative-execution", New: onFunctionWith(scalar.Speculate, isOn("only-if-divergent-target")),
		Summary: "Runs the cheap instructions of an if before its branch; the presets ask for that only on a GPU.",
		Weaker:  "Does not use a GPU's own prices.",
	}, {
		Name: "sroa", New: onFunctionWith(sroa.Run, sroaOptions),
		Summary: "Splits stack variables into the pieces that are accessed separately, and turns those into SSA values.",
		Weaker:  "Scalable vectors are promoted whole or not at all. Tracked assignments in debug information become plain declarations of the pieces.",
	}, {
		Name: "tailcallelim", New: OnFunction(tailcallelim.Run),
		Summary: "Marks the calls that need nothing of their caller's stack, and turns tail recursion into a loop.",
		Weaker:  "Does not accumulate with min or max, nor lower the function's entry count.",
	}, {
		Name: "transform-warning", New: OnFunction(loop.WarnOfUnheededHints),
		Summary: "Warns of the loops that ask to be unrolled, vectorized or distributed, and were not.",
	}, {
		Name: "trigger-crash-function", New: OnFunction(inspect.Crash[*ir.Function]),
		Summary: "Crashes on the first function that it is given.",
	}, {
		Name: "vector-combine", New: OnFunction(vector.Run), WeighsCosts: true,
		Summary: "Rewrites shuffles, inserts, extracts and the loads and stores around them, where the target's costs say that it pays.",
		Weaker:  "Does not narrow vectors or loads, regroup blends of several operations, or turn a chain of shuffles into a reduction. Leaves scalable vectors alone.",
	}, {
		Name: "verify", New: OnFunction(inspect.VerifyFunction),
		Summary: "Stops the run if a function is not valid IR.",
	}}
}

const plainGraphs = "Nodes are plain boxes with no heat colours, and edges between the same two blocks are drawn as one."
