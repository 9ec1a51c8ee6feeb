// Package check runs functions before and after each pass, and proves the step where it can, to find a pass that
// changes what they do.
//
// Before a pass, each function that it may change has a baseline: some inputs, and what came of each. After it, those
// that did change run again, and if all is well that is their next baseline. Only a proof needs a copy of the IR.
package check

import (
	"context"
	"fmt"
	"time"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/ir/verify"
)

const yieldInterval = 20 * time.Millisecond

// Checker follows the changes to one module.
type Checker struct {
	ctx       context.Context
	onYield   func()
	lastYield time.Time
	baselines map[subject]*baseline
	snapshots map[*ir.Function]snapshot
	mentions  mentions

	// Of the pass in hand.
	began     ir.Epoch
	witnesses []*baseline
	scope     Scope
}

// New makes a checker. It calls yield, unless that is nil, about every 20 ms, so that a browser's event loop can have a turn.
func New(ctx context.Context, yield func()) *Checker {
	return &Checker{
		ctx: ctx, onYield: yield, lastYield: time.Now(),
		baselines: map[subject]*baseline{}, snapshots: map[*ir.Function]snapshot{}, mentions: mentions{},
	}
}

// Scope is what a pass is about to work on.
type Scope struct {
	Module    *ir.Module
	Functions []*ir.Function
	// Only is the one function that it can change, or nil if it can change any.
	Only *ir.Function
	// KnowsCallers is true if it may use what it knows of an internal function's callers, and of all that is stored in
	// an internal variable. Then only what other modules can call and see has to stay as it was.
	KnowsCallers bool
}

// Before notes what the functions do that a pass may change.
func (c *Checker) Before(scope Scope) {
	m, functions := scope.Module, scope.Functions
	c.scope, c.began, c.witnesses = scope, m.Epoch(), c.witnesses[:0]
	if scope.KnowsCallers {
		functions = visibleCallers(functions)
	}
	for _, f := range functions {
		// Such a pass may also do a constructor's work in its place.
		b := c.baselineOf(subject{f, scope.KnowsCallers && m.Global(constructors) != nil})
		c.keepCopy(b)
		c.witnesses = append(c.witnesses, b)
	}
}

// After judges what has changed since Before. The error is for invalid IR, or a cancelled context.
func (c *Checker) After() (Verdict, error) {
	changed := c.changed()
	for _, f := range changed {
		if err := verify.Function(f); err != nil {
			return Verdict{}, fmt.Errorf("it made invalid IR: %v", err)
		}
	}
	verdict := c.judge(changed, print.New(c.scope.Module))
	return verdict, c.ctx.Err()
}

func (c *Checker) changed() (changed []*ir.Function) {
	candidates := c.scope.Module.Functions()
	if c.scope.Only != nil {
		candidates = []*ir.Function{c.scope.Only}
	}
	for _, f := range candidates {
		if f.Epoch() > c.began && !f.IsDeclaration() {
			changed = append(changed, f)
		}
	}
	return changed
}

// judge runs the witnesses again, and accounts for each function that changed.
func (c *Checker) judge(changed []*ir.Function, names *print.Printer) (verdict Verdict) {
	entered, judged := map[*ir.Function]bool{}, map[*ir.Function]bool{}
	for _, b := range c.witnesses {
		f := b.function
		if f.Module() == nil || f.IsDeclaration() {
			delete(c.baselines, b.subject)
			delete(c.snapshots, f)
			continue
		}
		if !b.isStale() || !c.scope.KnowsCallers && f.Epoch() <= c.began {
			continue
		}
		judged[f] = true
		if c.retry(b, names.Ref(f), &verdict, entered); verdict.Difference == nil {
			c.prove(f, names.Ref(f), &verdict)
		}
		if verdict.Difference != nil {
			return verdict
		}
	}
	for _, f := range changed {
		switch {
		case judged[f]:
		case entered[f]:
			verdict.Ran = append(verdict.Ran, names.Ref(f))
		case c.scope.KnowsCallers && f.Linkage().IsLocal():
			verdict.Gaps = append(verdict.Gaps, Gap{Function: names.Ref(f), Why: "the pass may rely on its callers, and no run of those reached it"})
		default:
			verdict.Gaps = append(verdict.Gaps, Gap{Function: names.Ref(f), Why: "there is no earlier version to compare it with"})
		}
	}
	return verdict
}

// retry runs a function on the inputs of its baseline, and adds what it finds to a verdict and to the set of
// functions that some agreeing run entered.
func (c *Checker) retry(b *baseline, name string, verdict *Verdict, entered map[*ir.Function]bool) {
	if b.function.ValueType() != b.signature {
		verdict.Gaps = append(verdict.Gaps, Gap{Function: name, Why: "its type changed"})
		return
	}
	r, agreed, why := c.newRunner(b, b.limits.eased()), 0, b.why
	var next []trial
	for _, before := range b.trials {
		after := r.run(before.input)
		reached := r.entered(c.scope.KnowsCallers)
		switch found := r.compare(before, after, c.scope.KnowsCallers); {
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
	if len(next) > 0 && !b.lacksInputs() {
		b.trials = next
		c.stamp(b)
	}
}

func (c *Checker) yield() {
	if c.onYield != nil && time.Since(c.lastYield) >= yieldInterval {
		c.onYield()
		c.lastYield = time.Now()
	}
}
