package pipeline

// The call-graph manager goes bottom-up, so that a callee is already optimized when its callers look at it.
// Passes do not report the calls that they add or remove: the manager looks after each turn.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// maxTurns is how often a function and those made from it may be visited, since passes could go on for ever
// breaking and closing a cycle, or making new functions.
const maxTurns = 12

// progress is how far the manager has got with a function.
type progress struct {
	turns int
	done  bool // then so is all that it calls
}

// schedule holds every function that the manager has met.
type schedule map[*ir.Function]*progress

func (r *runner) eachSCC(s *Step) error {
	r.schedule = schedule{}
	for _, f := range withBodies(r.module.Functions()) {
		r.schedule[f] = &progress{}
	}
	work := analysis.NewCallGraph(r.module).BottomUp()
	slices.Reverse(work)
	for len(work) > 0 {
		scc := slices.DeleteFunc(withBodies(work[len(work)-1]), func(f *ir.Function) bool { return r.schedule[f].done })
		work = work[:len(work)-1]
		if len(scc) == 0 {
			continue
		}
		before, turns := r.module.Epoch(), 0
		if err := r.turn(s, Unit{Level: SCCLevel, Module: r.module, SCC: scc}, NotSkipped); err != nil {
			return err
		}
		for _, f := range scc {
			turns = max(turns, r.schedule[f].turns+1)
		}
		var next [][]*ir.Function
		if r.module.Epoch() != before && turns < maxTurns {
			next = r.schedule.reorder(r.module, withBodies(scc), turns)
		}
		for _, f := range scc {
			*r.schedule[f] = progress{turns: turns, done: len(next) == 0}
		}
		slices.Reverse(next)
		work = append(work, next...)
	}
	return nil
}

// reorder looks at an SCC after its turn. If it has come apart, calls a function that is still waiting, or
// mentions a new one, the result is all of these in their new order, to be visited next. Otherwise it is nil.
func (s schedule) reorder(m *ir.Module, scc []*ir.Function, turns int) [][]*ir.Function {
	graph := analysis.NewCallGraph(m)
	involved, isInvolved := slices.Clone(scc), map[*ir.Function]bool{}
	for _, f := range scc {
		isInvolved[f] = true
	}
	for i := 0; i < len(involved); i++ {
		numCalls := len(graph.Callees(involved[i]))
		for j, f := range graph.Edges(involved[i]) {
			if s[f] == nil {
				s[f] = &progress{turns: turns}
			} else if j >= numCalls || s[f].done || isInvolved[f] {
				continue
			}
			involved, isInvolved[f] = append(involved, f), true
		}
	}
	// The SCC goes as late as it can, since it may come to call what it now only mentions.
	parts := graph.Split(slices.Concat(involved[len(scc):], scc))
	if len(parts) <= 1 && len(involved) == len(scc) {
		return nil
	}
	return parts
}

// callsWaiting reports whether an SCC calls a function that should have had its turn first.
func (s schedule) callsWaiting(m *ir.Module, scc []*ir.Function) bool {
	graph, waiting := analysis.NewCallGraph(m), map[*ir.Function]bool{}
	for _, f := range scc {
		for _, callee := range graph.Callees(f) {
			if s[callee] == nil || !s[callee].done {
				waiting[callee] = true
			}
		}
	}
	for _, f := range scc {
		delete(waiting, f)
	}
	return len(waiting) > 0
}

// devirtualize repeats its steps while they make a call direct, because that call may now be inlined.
// If the callee is still waiting, it leaves the repeat to eachSCC, which visits the callee first.
func (r *runner) devirtualize(s *Step, unit Unit) error {
	for repeats, _ := parseNumber(s.Args.words[0]); ; repeats-- {
		madeDirect := false
		err := r.visit(&Visit{Kind: UnitVisit, Step: s, Unit: unit}, func() error {
			// Calls are counted after every step: one step may bring in the indirect call that the next resolves.
			calls := countCalls(unit.SCC)
			for i := range s.Steps {
				epoch := r.module.Epoch()
				if err := r.steps(s.Steps[i:i+1], unit); err != nil {
					return err
				}
				if before := calls; !madeDirect && r.module.Epoch() != epoch {
					calls = countCalls(unit.SCC)
					madeDirect = calls.moreDirectThan(before)
				}
			}
			return nil
		})
		if err != nil || repeats == 0 || !madeDirect || r.schedule.callsWaiting(r.module, withBodies(unit.SCC)) {
			return err
		}
	}
}

// callCensus describes the calls in each function of an SCC.
type callCensus []struct {
	direct   int
	callees  []*ir.Function // of the direct calls, those with bodies
	indirect []*ir.Instr
}

func countCalls(scc []*ir.Function) callCensus {
	census := make(callCensus, len(scc))
	for i, f := range scc {
		for in := range f.Instrs() {
			if callee := in.CalledFunction(); callee != nil {
				census[i].direct++
				if !callee.IsDeclaration() {
					census[i].callees = append(census[i].callees, callee)
				}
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
		if slices.ContainsFunc(old.indirect, becameDirect) ||
			len(now[i].indirect) < len(old.indirect) && (now[i].direct > old.direct || hasNewCallee(now[i].callees, old.callees)) {
			return true
		}
	}
	return false
}

// hasNewCallee sees what a count misses when other calls have gone at the same time, as they do with an elided frame.
func hasNewCallee(now, before []*ir.Function) bool {
	known := map[*ir.Function]bool{}
	for _, f := range before {
		known[f] = true
	}
	return slices.ContainsFunc(now, func(f *ir.Function) bool { return !known[f] })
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
