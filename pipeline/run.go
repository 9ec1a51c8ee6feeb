package pipeline

// The module and function managers, and what all four share: running a step between its hooks.

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

const yieldInterval = 20 * time.Millisecond

// Run runs the pipeline on a module. The passes are given cx, which may be nil. The error is that of ctx, which is
// checked between passes, or else a [*PassError], after which the module may be invalid. It holds an *[ir.GrowthError]
// if the passes together create more than [ir.Module.GrowthLimit].
func (p *Pipeline) Run(ctx context.Context, m *ir.Module, cx *passes.Context, hooks ...Hooks) (err error) {
	if cx == nil {
		cx = &passes.Context{}
	}
	defer func(settings map[string]int) { cx.Settings = settings }(cx.Settings)
	hooks = append(p.table.flags.hooks(cx), hooks...)
	r := &runner{ctx: ctx, module: m, cx: cx, hooks: hooks, lastYield: time.Now(), budget: ir.Budget{Limit: m.GrowthLimit()}}
	r.hasWideIntegers, r.repeats = anyWideInteger(m), findRepeats(p)
	defer func() {
		if cause := recover(); cause != nil {
			err = r.panicked(cause)
		}
	}()
	return r.steps(p.Steps, Unit{Level: ModuleLevel, Module: m})
}

type runner struct {
	ctx       context.Context
	module    *ir.Module
	cx        *passes.Context
	hooks     []Hooks
	budget    ir.Budget // only passes draw on it, so a run stops at the same place whoever watches it
	current   *Visit    // the innermost one that is open
	lastYield time.Time
	hasWorked bool     // a pass has run since the last pause
	schedule  schedule // of the call-graph manager that is running
	repeats   repeats

	hasWarnedOfCosts bool
	hasWideIntegers  bool // in the module as it was given
}

// panicked takes a panic with an error for a pass's way to give up, as verify does, and any other for a bug.
func (r *runner) panicked(cause any) error {
	if r.current == nil {
		panic(cause) // from a hook, outside any step
	}
	err, deliberate := cause.(error)
	if _, isBug := cause.(runtime.Error); deliberate && !isBug {
		return &PassError{Visit: r.current, Err: err}
	}
	return &PassError{Visit: r.current, Err: fmt.Errorf("internal error: %v", cause), Stack: string(debug.Stack())}
}

// visit does some work between the hooks, unless the visit is skipped.
func (r *runner) visit(v *Visit, work func() error) error {
	if err := r.pause(); err != nil {
		return err
	}
	v.Parent, r.current = r.current, v
	if v.Kind == PassVisit {
		v.Skipped = r.whySkip(v)
	}
	for _, h := range r.hooks {
		if h.Enter != nil {
			h.Enter(v)
		}
	}
	if v.Skipped == NotSkipped {
		before := r.module.Epoch()
		if err := work(); err != nil {
			return err
		}
		v.Changed = r.module.Epoch() != before
	}
	for _, h := range slices.Backward(r.hooks) {
		if h.Leave == nil {
			continue
		}
		if err := h.Leave(v); err != nil {
			return &PassError{Visit: v, Err: err}
		}
	}
	r.current = v.Parent
	return nil
}

// pause lets others run if they are due a turn, and reports whether the run has been cancelled.
func (r *runner) pause() error {
	mayBeDue := r.hasWorked // in WebAssembly, to read the clock costs more than a visit that runs no pass
	r.hasWorked = false
	for _, h := range r.hooks {
		if mayBeDue && h.Yield != nil && time.Since(r.lastYield) >= yieldInterval {
			h.Yield()
			r.lastYield = time.Now()
		}
	}
	return r.ctx.Err()
}

func (r *runner) whySkip(v *Visit) Skip {
	switch {
	case v.Step.Off:
		return NotAllowed
	case v.Step.pass == nil:
		return NotImplemented
	case v.Step.Row.Required:
		return NotSkipped
	}
	// As in opt, bisection counts a pass even if optnone then skips it.
	for _, h := range r.hooks {
		if h.Allow != nil && !h.Allow(v) {
			v.Skipped = NotAllowed
		}
	}
	if v.Unit.Function != nil && v.Unit.Function.HasAttr(ir.AttrOptNone) {
		return OptNone
	}
	if v.Unit.Function != nil && r.declinesWide(v.Unit.Function) {
		return TooWide
	}
	return v.Skipped
}

func (r *runner) steps(steps []*Step, unit Unit) error {
	for _, s := range steps {
		if unit.Level == SCCLevel {
			if unit.SCC = withBodies(unit.SCC); len(unit.SCC) == 0 {
				break
			}
		}
		var err error
		if s.IsManager() {
			err = r.manager(s, unit)
		} else {
			err = r.pass(&Visit{Step: s, Unit: unit})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) pass(v *Visit) error {
	return r.visit(v, func() error {
		r.warnOfCosts(v.Step)
		r.module.Within(&r.budget, func() { r.apply(v) })
		return nil
	})
}

func (r *runner) apply(v *Visit) {
	r.hasWorked = v.Unit.Level != FunctionLevel // a function pass may be known to be idle
	switch unit, before := v.Unit, r.module.Epoch(); unit.Level {
	case ModuleLevel:
		v.Step.pass.(passes.ModulePass)(unit.Module, r.cx)
	case SCCLevel:
		v.Step.pass.(passes.SCCPass)(unit.SCC, r.cx)
	case FunctionLevel:
		r.unlessIdle(v.Step, unit.Function, func() {
			r.hasWorked = true
			v.Step.pass.(passes.FunctionPass)(unit.Function, r.cx)
		})
		if unit.Function.Epoch() > before {
			unit.Function.CompactIndexes()
		}
		r.cx.DropStale(unit.Function)
	case LoopLevel:
		v.Step.pass.(passes.LoopPass)(unit.Loop, r.cx)
		r.cx.DropStale(unit.Function)
	}
}

func (r *runner) manager(s *Step, unit Unit) error {
	v := &Visit{Kind: ManagerVisit, Step: s, Unit: unit}
	if s.Off {
		v.Skipped = NotAllowed
	} else if s.Name == "coro-cond" && !slices.ContainsFunc(r.module.Functions(), isCoroutineIntrinsic) {
		v.Skipped = NoCoroutines
	}
	return r.visit(v, func() error {
		if unit.Level == ModuleLevel {
			defer r.cx.PrintTallies()
		}
		switch {
		case s.Inner == LoopLevel:
			return r.eachLoop(s, unit)
		case s.Inner == FunctionLevel:
			return r.eachFunction(s, unit)
		case s.Name == "cgscc":
			return r.eachSCC(s)
		case s.Name == "devirt":
			return r.devirtualize(s, unit)
		}
		return r.turn(s, unit, NotSkipped)
	})
}

func isCoroutineIntrinsic(f *ir.Function) bool { return strings.HasPrefix(f.Name(), "llvm.coro.") }

// turn runs a manager's steps on one of its units.
func (r *runner) turn(s *Step, unit Unit, skip Skip) error {
	return r.visit(&Visit{Kind: UnitVisit, Step: s, Unit: unit, Skipped: skip}, func() error { return r.steps(s.Steps, unit) })
}

func (r *runner) eachFunction(s *Step, outer Unit) error {
	noRerun, eager := slices.Contains(s.Args.words, "no-rerun"), slices.Contains(s.Args.words, "eager-inv")
	for _, f := range outer.Functions() {
		skip := NotSkipped
		if noRerun && isAsItWasLeft(f, r.cx) {
			skip = Unchanged
		}
		unit := Unit{Level: FunctionLevel, Module: r.module, Function: f}
		err := r.visit(&Visit{Kind: UnitVisit, Step: s, Unit: unit, Skipped: skip}, func() error {
			if eager {
				defer r.cx.DropAll(f)
			}
			return r.steps(s.Steps, unit)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
