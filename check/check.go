// Package check runs functions before and after each pass, and stops a pipeline whose pass changes what they do.
//
// No copy of the IR is kept. Before a pass, each function that it may change has a baseline: some inputs, and what
// came of each. After it, those that did change run again, and if all is well that is their next baseline.
package check

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/ir/verify"
	"github.com/optplay/optplay/pipeline"
)

const yieldInterval = 20 * time.Millisecond

// Options configure the checks of one run. The zero value will do.
type Options struct {
	// Report hears of each pass that changed the IR, the one that fails included.
	Report func(*pipeline.Visit, Verdict)
	// Yield is called about every 20 ms, so that a browser's event loop can have a turn.
	Yield func()
}

// Each gives the hooks for one run. A pass that changes what a function does ends the run with a [*Difference],
// inside the [*pipeline.PassError] that names it. One that makes invalid IR ends it with another error.
func Each(ctx context.Context, options Options) pipeline.Hooks {
	c := &checker{ctx: ctx, options: options, lastYield: time.Now(), baselines: map[subject]*baseline{}, mentions: mentions{}}
	return pipeline.Hooks{Enter: c.enter, Leave: c.leave}
}

type checker struct {
	ctx       context.Context
	options   Options
	lastYield time.Time
	baselines map[subject]*baseline
	mentions  mentions

	// Of the pass in hand.
	began       ir.Epoch
	witnesses   []*baseline
	fromOutside bool // only what other modules can call and see has to stay as it was
}

// keepContracts are the passes on more than one function that leave each right for any caller. The others may
// use what they know of an internal function's callers, and of all that is stored in an internal variable.
var keepContracts = []string{"inline", "always-inline", "function-attrs"}

func (c *checker) enter(v *pipeline.Visit) {
	if v.Kind != pipeline.PassVisit || v.Skipped != pipeline.NotSkipped {
		return
	}
	m, functions := v.Unit.Module, v.Unit.Functions()
	c.began, c.witnesses = m.Epoch(), c.witnesses[:0]
	c.fromOutside = v.Unit.Level < pipeline.FunctionLevel && !slices.Contains(keepContracts, v.Step.Name)
	if c.fromOutside {
		functions = visibleCallers(functions)
	}
	for _, f := range functions {
		// Such a pass may also do a constructor's work in its place.
		c.witnesses = append(c.witnesses, c.baselineOf(subject{f, c.fromOutside && m.Global(constructors) != nil}))
	}
}

func (c *checker) leave(v *pipeline.Visit) error {
	if v.Kind != pipeline.PassVisit || !v.Changed {
		return nil
	}
	changed := c.changedBy(v)
	for _, f := range changed {
		if err := verify.Function(f); err != nil {
			return fmt.Errorf("it made invalid IR: %v", err)
		}
	}
	verdict := c.judge(changed, print.New(v.Unit.Module))
	if err := c.ctx.Err(); err != nil {
		return err
	}
	if c.options.Report != nil {
		c.options.Report(v, verdict)
	}
	if verdict.Difference != nil {
		return verdict.Difference
	}
	return nil
}

func (c *checker) changedBy(v *pipeline.Visit) (changed []*ir.Function) {
	candidates := v.Unit.Module.Functions()
	if v.Unit.Function != nil {
		candidates = []*ir.Function{v.Unit.Function}
	}
	for _, f := range candidates {
		if f.Epoch() > c.began && !f.IsDeclaration() {
			changed = append(changed, f)
		}
	}
	return changed
}

// judge runs the witnesses again, and accounts for each function that changed.
func (c *checker) judge(changed []*ir.Function, names *print.Printer) (verdict Verdict) {
	entered, judged := map[*ir.Function]bool{}, map[*ir.Function]bool{}
	for _, b := range c.witnesses {
		f := b.function
		if f.Module() == nil || f.IsDeclaration() {
			delete(c.baselines, b.subject)
			continue
		}
		if !b.isStale() || !c.fromOutside && f.Epoch() <= c.began {
			continue
		}
		judged[f] = true
		if c.retry(b, names.Ref(f), &verdict, entered); verdict.Difference != nil {
			return verdict
		}
	}
	for _, f := range changed {
		switch {
		case judged[f]:
		case entered[f]:
			verdict.Ran = append(verdict.Ran, names.Ref(f))
		case c.fromOutside && f.Linkage().IsLocal():
			verdict.Gaps = append(verdict.Gaps, Gap{Function: names.Ref(f), Why: "the pass may rely on its callers, and no run of those reached it"})
		default:
			verdict.Gaps = append(verdict.Gaps, Gap{Function: names.Ref(f), Why: "there is no earlier version to compare it with"})
		}
	}
	return verdict
}

// retry runs a function on the inputs of its baseline, and adds what it finds to a verdict and to the set of
// functions that some agreeing run entered.
func (c *checker) retry(b *baseline, name string, verdict *Verdict, entered map[*ir.Function]bool) {
	if b.function.ValueType() != b.signature {
		verdict.Gaps = append(verdict.Gaps, Gap{Function: name, Why: "its type changed"})
		return
	}
	r, agreed, why := c.newRunner(b, b.limits.eased()), 0, b.why
	var next []trial
	for _, before := range b.trials {
		after := r.run(before.input)
		reached := r.entered(c.fromOutside)
		switch found := r.compare(before, after, c.fromOutside); {
		case found.difference != nil:
			found.difference.Function, found.difference.Input = name, before.input.describe(name, b.signature)
			verdict.Difference = found.difference
			return
		case found.doubt != "":
			why = found.doubt
		default:
			agreed++
			for _, f := range reached {
				entered[f] = true
			}
		}
		if after.showsSomething() {
			next = append(next, trial{before.input, after})
		}
	}
	if verdict.Inputs += agreed; agreed > 0 {
		verdict.Ran = append(verdict.Ran, name)
	}
	if why != "" {
		verdict.Gaps = append(verdict.Gaps, Gap{Function: name, Why: why, Partial: agreed > 0})
	}
	if len(next) > 0 {
		b.trials = next
		c.stamp(b)
	}
}

func (c *checker) yield() {
	if c.options.Yield != nil && time.Since(c.lastYield) >= yieldInterval {
		c.options.Yield()
		c.lastYield = time.Now()
	}
}
