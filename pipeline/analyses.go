package pipeline

// The cache of analyses, told pass by pass: what each had to compute, what it found ready, and what its changes cost.

import (
	"cmp"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// AnalysisEvent is something that happened to an analysis of a function.
type AnalysisEvent struct {
	Event    analysis.Event
	Name     string // as in require<NAME>
	Function *ir.Function
}

// LogName gives the name that opt's logs use for the analysis.
func (e AnalysisEvent) LogName() string { return cmp.Or(analysisClasses[e.Name], e.Name) }

var analysisClasses = map[string]string{
	"domtree": "DominatorTreeAnalysis", "postdomtree": "PostDominatorTreeAnalysis", "loops": "LoopAnalysis",
	"scalar-evolution": "ScalarEvolutionAnalysis", "memoryssa": "MemorySSAAnalysis",
	"branch-prob": "BranchProbabilityAnalysis", "block-freq": "BlockFrequencyAnalysis",
}

// WatchAnalyses gives hooks that report what the cache of cx does. Only a pass's first use of a result that
// it did not compute counts as reuse. A pass that changes the IR ends with what it dropped and what it kept,
// so these hooks go after any that take the events to belong to the open visit.
func WatchAnalyses(cx *passes.Context, report func(AnalysisEvent)) Hooks {
	used := map[AnalysisEvent]bool{} // by the current pass
	inPass := false
	cx.Listener = func(event analysis.Event, name string, f *ir.Function) {
		if name == leftAt.Name {
			return // this is a mark that lives in the cache, and no fact about the IR
		}
		use := AnalysisEvent{analysis.Reused, name, f}
		if event == analysis.Reused && (used[use] || !inPass) {
			return
		}
		used[use] = true
		report(AnalysisEvent{event, name, f})
	}
	return Hooks{
		Enter: func(v *Visit) {
			clear(used)
			inPass = v.Kind == PassVisit
		},
		Leave: func(v *Visit) error {
			if inPass = false; v.Kind == PassVisit && v.Changed {
				for _, f := range v.Unit.Functions() {
					cx.TellKept(f)
				}
			}
			return nil
		},
	}
}
