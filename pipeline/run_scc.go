package pipeline

// The call-graph manager goes bottom-up, so that a callee is already optimized when its callers look at it.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

func (r *runner) eachSCC(s *Step) error {
	work := analysis.NewCallGraph(r.module).BottomUp()
	slices.Reverse(work)
	for len(work) > 0 {
		scc := withBodies(work[len(work)-1])
		work = work[:len(work)-1]
		if len(scc) == 0 {
			continue
		}
		before := r.module.Epoch()
		if err := r.turn(s, Unit{Level: SCCLevel, Module: r.module, SCC: scc}, NotSkipped); err != nil {
			return err
		}
		// If the passes broke the cycle, each part gets a turn with its callees now done. Parts only get smaller.
		if len(scc) > 1 && r.module.Epoch() != before {
			if parts := analysis.NewCallGraph(r.module).Split(withBodies(scc)); len(parts) > 1 {
				slices.Reverse(parts)
				work = append(work, parts...)
			}
		}
	}
	return nil
}

// devirtualize repeats its steps while they make a call direct, because that call may now be inlined.
func (r *runner) devirtualize(s *Step, unit Unit) error {
	repeats, _ := parseNumber(s.Args.words[0])
	for {
		before := countCalls(unit.SCC)
		if err := r.turn(s, unit, NotSkipped); err != nil {
			return err
		}
		if repeats == 0 || !countCalls(unit.SCC).moreDirectThan(before) {
			return nil
		}
		repeats--
	}
}

// callCensus describes the calls in each function of an SCC.
type callCensus []struct {
	direct   int
	indirect []*ir.Instr
}

func countCalls(scc []*ir.Function) callCensus {
	census := make(callCensus, len(scc))
	for i, f := range scc {
		for in := range f.Instrs() {
			if in.CalledFunction() != nil {
				census[i].direct++
			} else if in.IsCall() {
				census[i].indirect = append(census[i].indirect, in)
			}
		}
	}
	return census
}

// moreDirectThan looks for an indirect call that became direct in place, or that seems to have been replaced by one.
func (now callCensus) moreDirectThan(before callCensus) bool {
	becameDirect := func(in *ir.Instr) bool { return in.Block() != nil && in.CalledFunction() != nil }
	for i, old := range before {
		if slices.ContainsFunc(old.indirect, becameDirect) || len(now[i].indirect) < len(old.indirect) && now[i].direct > old.direct {
			return true
		}
	}
	return false
}

// leftAt is the mark that function<no-rerun> looks for: the time of the function's last change when it was set.
var leftAt = &analysis.Analysis[ir.Epoch]{
	Name:    "should-not-run-function-passes",
	Reads:   analysis.CFG,
	Compute: func(f *ir.Function, _ *analysis.Cache) ir.Epoch { return f.Epoch() },
}

func markAsLeft(f *ir.Function, cx *passes.Context) {
	cx.Drop(f, leftAt.Name)
	leftAt.Of(f, &cx.Cache)
}

func isAsItWasLeft(f *ir.Function, cx *passes.Context) bool {
	epoch, marked := leftAt.Cached(f, &cx.Cache)
	return marked && epoch == f.Epoch()
}
