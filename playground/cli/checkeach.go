package cli

// -check-each, and its lines on standard error.

import (
	"context"
	"fmt"

	"github.com/optplay/optplay/check"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/checkeach"
)

// checkingHooks print the verdict on each pass that changes the IR. A difference is the run's error instead.
func (c *command) checkingHooks(ctx context.Context, p *pipeline.Pipeline, input *source) pipeline.Hooks {
	var unit string // named before the pass, which may delete it
	options := checkeach.Options{Report: func(v *pipeline.Visit, verdict check.Verdict) {
		if verdict.Difference == nil {
			fmt.Fprintf(c.stderr, "check: %s on %s: %v\n", v.Step.Name, unit, verdict)
		}
	}}
	if twin, err := c.reader(input.name).Read(input.read.Text); err == nil {
		options.Changes = checkeach.Rehearse(ctx, p, twin.Module)
	}
	hooks := checkeach.Hooks(ctx, options)
	enter := hooks.Enter
	hooks.Enter = func(v *pipeline.Visit) {
		if v.RunsPass() {
			if unit = v.Unit.Name(); v.Unit.Loop != nil {
				unit += " in @" + v.Unit.Function.Name()
			}
		}
		enter(v)
	}
	return hooks
}
