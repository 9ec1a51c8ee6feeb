package pipeline

// The rows that compute, drop and print analyses.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/profile"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/inspect"
)

func analysisRows() []Row {
	const dropsAll = "Drops every cached analysis, so that the next pass computes its own."
	return slices.Concat(
		cacheRows(analysis.DomTrees, "the dominator tree"),
		cacheRows(analysis.PostDomTrees, "the post-dominator tree"),
		cacheRows(analysis.LoopInfos, "the loops"),
		cacheRows(scev.Analysis, "scalar evolution"),
		cacheRows(profile.BranchAnalysis, "the probability of each edge"),
		cacheRows(profile.FrequencyAnalysis, "the frequency of each block"),
		[]Row{
			{Name: "print<branch-prob>", Level: FunctionLevel, New: OnFunction(inspect.BranchProbabilities),
				Summary: "Prints how likely each edge is to be taken, from the profile or else by heuristics."},
			{Name: "print<block-freq>", Level: FunctionLevel, New: OnFunction(inspect.BlockFrequencies),
				Summary: "Prints how often each block runs for one call of its function.",
				Weaker:  "Irreducible loops are solved by iteration, so their figures differ from LLVM's estimates."},
			{Name: "print<scalar-evolution>", Level: FunctionLevel, New: OnFunction(inspect.ScalarEvolution),
				Summary: "Prints each integer and pointer as a closed form in the iterations of its loops, and how often each loop runs.",
				Weaker:  "Makes no assumptions that would need run-time checks, and takes a counter's nsw on trust only where breaking it would be undefined behaviour."},
			{Name: "print<domtree>", Level: FunctionLevel, New: OnFunction(inspect.DomTree),
				Summary: "Prints the dominator tree: which blocks lie on every path from the entry to which others."},
			{Name: "print<postdomtree>", Level: FunctionLevel, New: OnFunction(inspect.PostDomTree),
				Summary: "Prints the post-dominator tree: which blocks lie on every path from which others to an exit."},
			{Name: "print<domfrontier>", Level: FunctionLevel, New: OnFunction(inspect.DomFrontier),
				Summary: "Prints where each block's dominance ends, which is where its definitions need phis."},
			{Name: "print<loops>", Level: FunctionLevel, New: OnFunction(inspect.Loops),
				Summary: "Prints the nest of loops, with their headers, latches and exiting blocks."},
			verifierRow(analysis.DomTrees, "dominator tree"),
			verifierRow(analysis.LoopInfos, "loop info"),
			{Name: "require<" + leftAt.Name + ">", Level: FunctionLevel, New: OnFunction(markAsLeft),
				Summary: "Marks a function, so that function<no-rerun> passes it over until it changes."},
			{Name: "require<globals-aa>", Level: ModuleLevel, Required: true, New: setGlobalsAA(true),
				Summary: "Lets later passes know that no pointer leads to an internal variable whose address is never taken.",
				Weaker:  "Does not work out which of these variables each call may read or write."},
			{Name: "invalidate<globals-aa>", Level: ModuleLevel, New: setGlobalsAA(false), Summary: "Undoes require<globals-aa>."},
			{Name: "invalidate<all>", Level: ModuleLevel, Summary: dropsAll,
				New: OnModule(func(m *ir.Module, cx *passes.Context) { dropAll(m.Functions(), cx) })},
			{Name: "invalidate<all>", Level: SCCLevel, Summary: dropsAll, New: OnSCC(dropAll)},
			{Name: "invalidate<all>", Level: FunctionLevel, Summary: dropsAll,
				New: OnFunction(func(f *ir.Function, cx *passes.Context) { cx.DropAll(f) })},
			{Name: "invalidate<all>", Level: LoopLevel, Summary: dropsAll,
				New: OnLoop(func(l *analysis.Loop, cx *passes.Context) { cx.DropAll(l.Function()) })},
		},
	)
}

func setGlobalsAA(on bool) func(Args) passes.Pass {
	return OnModule(func(_ *ir.Module, cx *passes.Context) { cx.GlobalsAA = on })
}

// cacheRows gives require<NAME> and invalidate<NAME> for an analysis of functions.
func cacheRows[T any](a *analysis.Analysis[T], what string) []Row {
	return []Row{
		{Name: "require<" + a.Name + ">", Level: FunctionLevel, Required: true, Summary: "Computes " + what + " now, unless that is cached.",
			New: OnFunction(func(f *ir.Function, cx *passes.Context) { a.Of(f, &cx.Cache) })},
		{Name: "invalidate<" + a.Name + ">", Level: FunctionLevel, Summary: "Drops " + what + " from the cache.",
			New: OnFunction(func(f *ir.Function, cx *passes.Context) { cx.Drop(f, a.Name) })},
	}
}

// verifierRow gives verify<NAME> for an analysis that passes keep up to date by hand.
func verifierRow[T any](a *analysis.Analysis[T], what string) Row {
	return Row{Name: "verify<" + a.Name + ">", Level: FunctionLevel, Summary: "Stops the run if the cached " + what + " differs from a fresh one.",
		New: OnFunction(func(f *ir.Function, cx *passes.Context) {
			stopOn(a.Compare(a.Of(f, &cx.Cache), a.Compute(f, new(analysis.Cache))))
		})}
}

func dropAll(functions []*ir.Function, cx *passes.Context) {
	for _, f := range functions {
		cx.DropAll(f)
	}
}
