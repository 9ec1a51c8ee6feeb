package pipeline

// The steps that name an analysis: require<NAME>, invalidate<NAME> and verify<NAME>.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/memssa"
	"github.com/optplay/optplay/analysis/profile"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/inspect"
)

const dropsAll = "Drops every cached analysis, so that the next pass computes its own."

func analysisRows() []Row {
	return slices.Concat(
		cacheRows(analysis.DomTrees, "the dominator tree"),
		cacheRows(analysis.PostDomTrees, "the post-dominator tree"),
		cacheRows(analysis.LoopInfos, "the loops"),
		cacheRows(scev.Analysis, "scalar evolution"),
		cacheRows(profile.BranchAnalysis, "the probability of each edge"),
		cacheRows(profile.FrequencyAnalysis, "the frequency of each block"),
		cacheRows(memssa.Analysis, "MemorySSA"),
		[]Row{
			verifierRow(analysis.DomTrees, "dominator tree"),
			verifierRow(analysis.LoopInfos, "loop info"),
			verifierRow(memssa.Analysis, "MemorySSA"),
		},
	)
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
		New: OnFunction(inspect.VerifyCached(a))}
}

func setGlobalsAA(on bool) func(Args) passes.Pass {
	return OnModule(func(_ *ir.Module, cx *passes.Context) { cx.GlobalsAA = on })
}

func dropAll(functions []*ir.Function, cx *passes.Context) {
	for _, f := range functions {
		cx.DropAll(f)
	}
}
