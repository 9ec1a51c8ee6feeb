package pipeline

// The loop manager goes through a function in program order, inner loops before the loop around them.
// It puts loops into canonical form once, at the start: a loop pass must leave them so.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
)

func (r *runner) eachLoop(s *Step, outer Unit) error {
	// Without their canonical form, loops are unfit for any pass that could be skipped.
	unfit := NotSkipped
	for _, setup := range s.Setup {
		v := &Visit{Step: setup, Unit: outer}
		if err := r.pass(v); err != nil {
			return err
		}
		if v.Skipped == NotAllowed {
			unfit = NotAllowed
		}
	}

	var work loopWorklist
	for _, l := range r.cx.Loops(outer.Function).TopLevel() {
		work.pushNest(l)
	}
	r.cx.OnLoops = func(loops []*analysis.Loop) {
		for _, l := range slices.Backward(loops) {
			work.pushNest(l)
		}
	}
	defer func() { r.cx.OnLoops = nil }()

	for next := work.pop(); next != nil; next = work.pop() {
		unit := Unit{Level: LoopLevel, Module: r.module, Function: outer.Function, Loop: r.upToDate(next)}
		if unit.Loop == nil {
			continue
		}
		turn := &Visit{Kind: UnitVisit, Step: s, Unit: unit}
		if err := r.visit(turn, func() error { return r.loopSteps(s.Steps, unit, unfit, &work) }); err != nil {
			return err
		}
	}
	return nil
}

// loopSteps stops early if a pass deletes the loop, or asks for it to be visited again.
func (r *runner) loopSteps(steps []*Step, unit Unit, skip Skip, work *loopWorklist) error {
	for _, s := range steps {
		if s.Row.Outermost && unit.Loop.Parent() != nil {
			continue
		}
		if err := r.pass(&Visit{Step: s, Unit: unit, Skipped: skip}); err != nil {
			return err
		}
		if work.has(unit.Loop) {
			break
		}
		if unit.Loop = r.upToDate(unit.Loop); unit.Loop == nil {
			break
		}
	}
	return nil
}

// upToDate gives a loop as it is now, or nil if it is gone. If a pass changed the CFG without keeping
// the loop info, the loop is found again by its header.
func (r *runner) upToDate(l *analysis.Loop) *analysis.Loop {
	if l.IsErased() {
		return nil
	}
	if info, kept := analysis.LoopInfos.Cached(l.Function(), &r.cx.Cache); kept && info == l.Info() {
		return l
	}
	if info := r.cx.Loops(l.Function()); !l.Header().IsErased() && info.IsHeader(l.Header()) {
		return info.Of(l.Header())
	}
	return nil
}

// loopWorklist is a stack on which a loop stands at most once: pushing it again moves it to the top.
type loopWorklist struct {
	stack []*analysis.Loop // nil where a loop has moved up
	place map[*analysis.Loop]int
}

// pushNest pushes a loop and all inside it, so that they come off innermost first and in program order.
func (w *loopWorklist) pushNest(root *analysis.Loop) {
	if w.place == nil {
		w.place = map[*analysis.Loop]int{}
	}
	for todo := []*analysis.Loop{root}; len(todo) > 0; {
		l := todo[len(todo)-1]
		todo = append(todo[:len(todo)-1], l.Children()...)
		if w.has(l) {
			w.stack[w.place[l]] = nil
		}
		w.place[l], w.stack = len(w.stack), append(w.stack, l)
	}
}

func (w *loopWorklist) has(l *analysis.Loop) bool {
	_, found := w.place[l]
	return found
}

func (w *loopWorklist) pop() *analysis.Loop {
	for len(w.stack) > 0 {
		l := w.stack[len(w.stack)-1]
		w.stack = w.stack[:len(w.stack)-1]
		if l != nil {
			delete(w.place, l)
			return l
		}
	}
	return nil
}
